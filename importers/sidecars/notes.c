/* Small files in which an owner notes what a folder's results were run with. Only keys whose
 * meaning is plain count, and the record overrules them. Such a file that can't be read says
 * nothing. */
#include "base/files.h"
#include "base/redact.h"
#include "importers/kit/importer.h"
#include "labels/rules.h"
#include "labels/spellings.h"
#include "read/number.h"
#include "read/words.h"

enum { LARGEST_NOTE = 64 << 10, MOST_NESTED = 1 };

static const char prefix_keys[] = "prefix_len prefix_length prefix_tokens shared_prefix_tokens";

struct notes {
    struct evidence found; /* "" for a key that has several values */
    bool of_workload;
    struct words folders; /* the words of its path */
};

static void note(struct notes *notes, const char *key, const char *text) {
    const struct claim *earlier = evidence_best(&notes->found, key);
    bool clashes = earlier && !text_equal(earlier->value.text, text);
    evidence_put(&notes->found, RANK_LOG, key,
                 (struct value){NAN, mem_strdup(clashes ? "" : text)});
}

/* A count of GPUs may be the machine's, and tokens outside a workload's note may be measured. */
static enum column column_of(const struct notes *notes, const char *key) {
    if (notes->of_workload && text_in(key, "input_tokens prompt_tokens output_tokens")) {
        return *key == 'o' ? RUN_OSL : RUN_ISL;
    }
    enum column column = label_spelt(key);
    return column != COLUMN_COUNT &&
                   text_in(columns[column].name, "model hardware tp precision isl osl")
               ? column
               : COLUMN_COUNT;
}

static void read_pair(struct notes *notes, const char *name, const char *text) {
    char *key = text_name_of_option(name);
    enum column column = column_of(notes, key);
    if (column != COLUMN_COUNT && !text_in(text, "none null auto")) {
        note(notes, columns[column].name, text);
    }
    double number;
    if (text_in(key, prefix_keys) && number_parse(text, &number) && number > 0) {
        note(notes, "prefix_length", text);
    }
    bool is_plain = *key && !key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789_")];
    for (size_t i = 0; is_plain && i < notes->folders.count; i++) {
        if (text_equal(text, words_at(&notes->folders, i)) && number_parse(text, &number) &&
            column_find(key) == COLUMN_COUNT && !redact_is_private(key)) {
            char *claim = text_format(CLAIM_NUMBER "%s", text);
            note(notes, claim, key);
            free(claim);
        }
    }
    free(key);
}

static void read_object(struct notes *notes, const cJSON *object, int depth) {
    for (const cJSON *item = object->child; item; item = item->next) {
        struct text digits = {0};
        if (cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
            text_add_number(&digits, item->valuedouble);
        }
        const char *text = digits.data ? digits.data : json_string(item);
        if (text) {
            read_pair(notes, item->string, text);
        } else if (cJSON_IsObject(item) && depth < MOST_NESTED &&
                   !strcasestr(item->string, "draft") && !strcasestr(item->string, "spec")) {
            read_object(notes, item, depth + 1);
        }
        text_free(&digits);
    }
}

/* KEY=VALUE or KEY: VALUE on each. */
static void read_lines(struct notes *notes, const char *text) {
    struct strings lines = strings_split(text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        char *sign = strpbrk(lines.items[i], "=:");
        if (sign) {
            *sign = '\0';
            read_pair(notes, text_trim(lines.items[i]), text_trim(sign + 1));
        }
    }
    strings_free(&lines);
}

static void add_claim(struct evidence *evidence, const char *key, const char *text) {
    enum column column = column_find(key);
    double number;
    if (column == COLUMN_COUNT) {
        evidence_put(evidence, RANK_LOG, key, (struct value){NAN, *text ? mem_strdup(text) : NULL});
    } else if (columns[column].type == TYPE_TEXT) {
        char *safe = redact_setting(key, text);
        evidence_text(evidence, RANK_LOG, column, safe);
        free(safe);
    } else if (number_parse(text, &number)) {
        evidence_number(evidence, RANK_LOG, column, number);
    }
}

static bool read_notes(const char *path, struct sidecar *sidecar, struct error *error) {
    (void)error;
    char *text = input_read_all(path, LARGEST_NOTE, &(struct error){0});
    char *folders = path_folder(path);
    for (char *slash = folders; (slash = strchr(slash, '/'));) {
        *slash = ' ';
    }
    struct notes notes = {.of_workload = text_starts_with(path_name(path), "workload"),
                          .folders = words_split(folders)};
    cJSON *document = text && strstr(path_name(path), ".json")
                          ? records_load_first(path, &(struct error){0})
                          : NULL;
    if (document && cJSON_IsObject(document)) {
        read_object(&notes, document, 0);
    } else if (text && strstr(path_name(path), ".txt")) {
        read_lines(&notes, text);
    }
    for (size_t i = 0; i < notes.found.count; i++) {
        add_claim(&sidecar->evidence, notes.found.items[i].key, notes.found.items[i].value.text);
    }
    cJSON_Delete(document);
    evidence_free(&notes.found);
    words_free(&notes.folders);
    free(folders);
    free(text);
    return true;
}

static void find(struct sidecar_search *search) {
    static const char *const names[] = {"meta.json",         "metadata.json",     "run_meta.json",
                                        "run_metadata.json", "run_manifest.json", "run_info.json",
                                        "run_info.txt",      "run_config.json",   "workload.json"};
    for (size_t i = 0; i < COUNT(names); i++) {
        search->use(search, 0, names[i], read_notes);
    }
}

const struct importer notes_importer = {
    .sidecars = (const struct sidecar_kind[]){{NULL, SCOPE_JOB, read_notes, find, NULL}, {0}},
};
