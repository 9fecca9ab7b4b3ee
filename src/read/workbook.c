#include "read/workbook.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/pattern.h"
#include "read/csv.h"
#include "read/members.h"
#include "read/number.h"
#include "read/timestamp.h"
#include "read/xml.h"

#include <math.h>

enum { MOST_SHEETS = 200, MOST_COLUMNS = 4096, MOST_CSV_BYTES = 128 << 20, MOST_RATIO = 100 };
enum look { AS_NUMBER, AS_PERCENT, AS_DATE };

struct book {
    struct text *csv;
    struct error *error;
    size_t budget; /* of XML bytes */

    struct strings names; /* of the worksheets, in their order */
    struct strings links; /* for each, the id of its part, and later the part's path */
    struct strings texts; /* that cells share */
    struct map formats;   /* the look of each format that the book defines */
    struct map looks;     /* and of each style of cell */
    uint64_t styles;
    bool in_styles;
    double epoch; /* the day number of 1970 */

    struct text value;
    bool in_value;
    bool in_phonetics;
    char type; /* of the cell: the first letter of its attribute, and 't' for a formula's text */
    enum look look;
    long row;
    long column;
    long first_column; /* empty ones on the left are dropped */
    long written;      /* commas in the row so far */
};

static void add_quoted(struct text *csv, const char *prefix, const char *text) {
    text_addf(csv, "\"%s", prefix);
    for (; *text; text++) {
        text_append(csv,
                    *text == '"'                 ? "\"\""
                    : (unsigned char)*text < ' ' ? " "
                                                 : text,
                    1 + (*text == '"'));
    }
    text_add_char(csv, '"');
}

/* From 0, for a reference such as "C7". */
static long column_of(const char *reference) {
    long column = 0;
    for (; *reference >= 'A' && *reference <= 'Z' && column <= MOST_COLUMNS; reference++) {
        column = column * 26 + *reference - 'A' + 1;
    }
    return column - 1;
}

static enum look look_of_code(const char *code) {
    static struct pattern sign = {.source =
                                      "(?i)(?:\"[^\"]*\"|\\[[^]]*]|\\\\.)(*SKIP)(*FAIL)|(%)|[yd]"};
    struct match match;
    return !pattern_find(&sign, code, &match) ? AS_NUMBER
           : match.groups[1].start            ? AS_PERCENT
                                              : AS_DATE;
}

static void take_format(struct book *book, const char *name, const char **attributes) {
    uint64_t id = strtoull(xml_attribute(attributes, "numFmtId"), NULL, 10);
    if (text_equal(name, "numFmt")) {
        *map_at(&book->formats, id) = look_of_code(xml_attribute(attributes, "formatCode"));
    } else if (text_equal(name, "xf") && book->in_styles) {
        *map_at(&book->looks, book->styles++) = id == 9 || id == 10 ? AS_PERCENT
                                                : (id >= 14 && id <= 17) || id == 22
                                                    ? AS_DATE
                                                    : map_get(&book->formats, id);
    }
    book->in_styles |= text_equal(name, "cellXfs");
}

static void take_link(struct book *book, const char **attributes) {
    const char *target = xml_attribute(attributes, "Target");
    for (size_t i = 0; i < book->links.count; i++) {
        if (text_equal(book->links.items[i], xml_attribute(attributes, "Id"))) {
            free(book->links.items[i]);
            book->links.items[i] =
                *target == '/' ? mem_strdup(target + 1) : text_format("xl/%s", target);
        }
    }
}

static void start_cell(struct book *book, const char **attributes) {
    const char *type = xml_attribute(attributes, "t");
    long column = column_of(xml_attribute(attributes, "r"));
    book->column = column < 0 ? book->column + 1 : column;
    book->type = text_equal(type, "str") ? 't' : *type;
    book->look =
        (enum look)map_get(&book->looks, strtoull(xml_attribute(attributes, "s"), NULL, 10));
    text_truncate(&book->value, 0);
}

/* One set of handlers reads every part, since no two parts have an element of the same name. */
static void on_start(void *context, const char *name, const char **attributes) {
    struct book *book = context;
    if (!name[1] && *name == 'c') {
        start_cell(book, attributes);
    } else if (!name[1]) {
        book->in_value = (*name == 'v' || *name == 't') && !book->in_phonetics;
    } else if (text_equal(name, "row")) {
        long row = strtol(xml_attribute(attributes, "r"), NULL, 10);
        text_add(book->csv, row > 1 && row - 1 > book->row ? "\n" : "");
        book->row = row;
        book->column = -1;
        book->written = 0;
    } else if (text_equal(name, "rPh")) {
        book->in_phonetics = true;
    } else if (text_equal(name, "dimension")) {
        book->first_column = column_of(xml_attribute(attributes, "ref"));
    } else if (text_equal(name, "sheet") && book->names.count <= MOST_SHEETS) {
        strings_add(&book->names, xml_attribute(attributes, "name"));
        strings_add(&book->links, xml_attribute(attributes, "id"));
    } else if (text_equal(name, "workbookPr") &&
               text_in(xml_attribute(attributes, "date1904"), "1 true")) {
        book->epoch = 24107;
    } else if (text_equal(name, "Relationship")) {
        take_link(book, attributes);
    } else {
        take_format(book, name, attributes);
    }
}

static void add_number(struct book *book, double number) {
    char date[TIMESTAMP_TEXT_SIZE];
    if (book->look == AS_DATE && number > book->epoch && number < 1e5) {
        text_add(book->csv,
                 timestamp_format((struct timestamp){round((number - book->epoch) * 86400), false},
                                  date));
    } else if (book->look == AS_PERCENT) {
        text_addf(book->csv, "%.12g%%", 100 * number);
    } else {
        text_add_number(book->csv, number);
    }
}

static void end_cell(struct book *book) {
    const char *value = text_string(&book->value);
    long column = book->column - (book->first_column > 0 ? book->first_column : 0);
    if (column < book->written || column >= MOST_COLUMNS) {
        error_set(book->error, 0, "a row has cells out of order, or more than the limit of %d",
                  MOST_COLUMNS);
        return;
    }
    for (; book->written < column; book->written++) {
        text_add_char(book->csv, ',');
    }
    double number;
    if (book->type == 's') {
        size_t index = strtoull(value, NULL, 10);
        add_quoted(book->csv, "", index < book->texts.count ? book->texts.items[index] : "");
    } else if (book->type == 'b') {
        text_add(book->csv, *value == '1' ? "true" : "false");
    } else if ((!book->type || book->type == 'n') && number_parse(value, &number) &&
               isfinite(number)) {
        add_number(book, number);
    } else if (book->type != 'e') {
        add_quoted(book->csv, "", value);
    }
    if (book->csv->length > MOST_CSV_BYTES) {
        error_set(book->error, 0, "its cells take more than the limit of %d MiB",
                  MOST_CSV_BYTES >> 20);
    }
}

static void on_end(void *context, const char *name) {
    struct book *book = context;
    book->in_value = false;
    if (!name[1]) {
        if (*name == 'c' && book->value.length) {
            end_cell(book);
        }
    } else if (text_equal(name, "row")) {
        text_add_char(book->csv, '\n');
    } else if (text_equal(name, "si")) {
        strings_add(&book->texts, text_string(&book->value));
        text_truncate(&book->value, 0);
    }
    book->in_phonetics &= !text_equal(name, "rPh");
    book->in_styles &= !text_equal(name, "cellXfs");
}

static void on_text(void *context, const char *bytes, size_t length) {
    enum { LONGEST_TEXT = 1000 };
    struct book *book = context;
    if (book->in_value && book->value.length < LONGEST_TEXT) {
        text_append(&book->value, bytes, length);
    }
}

/* A part that the book lacks is passed over. */
static void read_part(struct book *book, const char *path, const char *part) {
    static const struct xml_handlers handlers = {on_start, on_end, on_text};
    enum { MOST_PARTS = 10000 };
    struct packed *packed =
        error_is_set(book->error) ? NULL : packed_open(path, false, book->error);
    struct packed_entry entry;
    for (int i = 0; packed && i < MOST_PARTS && packed_next(packed, &entry, book->error); i++) {
        if (!packed_can_skip(packed)) {
            break; /* it is no zip file */
        }
        if (text_equal(entry.name, part)) {
            xml_read(packed, &handlers, book, &book->budget, book->error);
            break;
        }
    }
    packed_close(packed);
}

bool workbook_to_csv(const char *path, struct text *csv, struct error *error) {
    static const char *const parts[] = {"xl/workbook.xml", "xl/_rels/workbook.xml.rels",
                                        "xl/styles.xml", "xl/sharedStrings.xml"};
    struct stat status = {0};
    member_stat(path, &status);
    struct book book = {csv, error, (size_t)status.st_size * MOST_RATIO + (1 << 20),
                        .epoch = 25569};
    for (size_t i = 0; i < COUNT(parts); i++) {
        read_part(&book, path, parts[i]);
    }
    if (!book.names.count) {
        error_set(error, 0, "is no workbook: it has no worksheet");
    } else if (book.names.count > MOST_SHEETS) {
        error_set(error, 0, "has more than the limit of %d worksheets", MOST_SHEETS);
    }
    text_add(csv, "sep=,\n");
    for (size_t i = 0, count = book.names.count; i < count; i++) {
        add_quoted(csv, (char[]){CSV_WORKSHEET, '\0'}, book.names.items[i]);
        text_add_char(csv, '\n');
        book.first_column = book.row = 0;
        read_part(&book, path, book.links.items[i]);
    }
    strings_free(&book.names);
    strings_free(&book.links);
    strings_free(&book.texts);
    map_free(&book.formats);
    map_free(&book.looks);
    text_free(&book.value);
    return !error_is_set(error);
}
