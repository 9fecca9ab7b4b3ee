#include "read/xml.h"

#include "base/library.h"
#include "base/mem.h"

#include <expat.h>
#include <pthread.h>

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(ParserCreate) X(ParserFree) X(SetUserData) X(SetElementHandler) X(SetCharacterDataHandler)   \
    X(Parse) X(GetErrorCode) X(ErrorString)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator */
#define POINTER(name) __typeof__(XML_##name) *name;
#define SLOT(name) {"XML_" #name, &lib.name},

enum { CHUNK = 256 << 10, MOST_DEPTH = 64, MOST_TAG_BYTES = 4 << 20 };

static struct {
    FUNCTIONS(POINTER)
    struct error fault;
} lib;

struct document {
    const struct xml_handlers *handlers;
    void *context;
    struct error *error;
    int depth;
    size_t since_tag; /* bytes */
};

static void load(void) {
    static const struct library_function functions[] = {FUNCTIONS(SLOT)};
    library_load("libexpat.so.1", "expat (Debian's libexpat1)", functions, COUNT(functions),
                 &lib.fault);
}

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name) {
    while (*attributes && strcmp(local_name(*attributes), name) != 0) {
        attributes += 2;
    }
    return *attributes ? attributes[1] : "";
}

static void on_start(void *data, const char *name, const char **attributes) {
    struct document *document = data;
    document->since_tag = 0;
    if (++document->depth > MOST_DEPTH) {
        error_set(document->error, 0, "its XML is nested deeper than the limit of %d", MOST_DEPTH);
    }
    if (!error_is_set(document->error)) {
        document->handlers->start(document->context, local_name(name), attributes);
    }
}

static void on_end(void *data, const char *name) {
    struct document *document = data;
    document->depth--;
    if (!error_is_set(document->error)) {
        document->handlers->end(document->context, local_name(name));
    }
}

static void on_text(void *data, const char *bytes, int length) {
    struct document *document = data;
    document->handlers->text(document->context, bytes, (size_t)length);
}

bool xml_read(struct packed *packed, const struct xml_handlers *handlers, void *context,
              size_t *budget, struct error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (error_is_set(&lib.fault)) {
        return FAIL(error, "%s", lib.fault.message);
    }
    struct document document = {handlers, context, error, 0, 0};
    XML_Parser parser = mem_check(lib.ParserCreate(NULL));
    lib.SetUserData(parser, &document);
    lib.SetElementHandler(parser, on_start, on_end);
    lib.SetCharacterDataHandler(parser, on_text);
    char *chunk = mem_resize(NULL, CHUNK, 1);
    for (size_t got = 1; got && !error_is_set(error);) {
        got = packed_read(packed, chunk, CHUNK, error);
        document.since_tag += got;
        if (got > *budget || document.since_tag > MOST_TAG_BYTES) {
            error_set(error, 0, "its XML is far larger than a table's; save the table as CSV");
        } else if (lib.Parse(parser, chunk, (int)got, !got) != XML_STATUS_OK) {
            error_set(error, 0, "its XML is damaged: %s",
                      lib.ErrorString(lib.GetErrorCode(parser)));
        }
        *budget -= got > *budget ? *budget : got;
    }
    free(chunk);
    lib.ParserFree(parser);
    return !error_is_set(error);
}
