#include "read/libarchive.h"

#include "base/library.h"
#include "base/mem.h"
#include "read/members.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <pthread.h>

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(read_new) X(read_free) X(read_open_filename) X(read_open_memory) X(read_next_header)         \
    X(read_data) X(read_support_format_raw) X(read_support_format_tar) X(read_support_format_zip)  \
    X(read_support_filter_gzip) X(read_support_filter_xz) X(read_support_filter_bzip2)             \
    X(read_support_filter_zstd) X(filter_count) X(error_string) X(entry_pathname) X(entry_size)    \
    X(entry_mtime) X(entry_filetype)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator */
#define POINTER(name) __typeof__(archive_##name) *name;
#define SLOT(name) {"archive_" #name, &lib.name},

static struct {
    FUNCTIONS(POINTER)
    locale_t utf8; /* libarchive gives names in the locale's encoding */
    struct error fault;
} lib;

struct packed {
    struct archive *archive;
};

static void load(void) {
    static const struct library_function functions[] = {FUNCTIONS(SLOT)};
    library_load("libarchive.so.13", "libarchive (Debian's libarchive13)", functions,
                 COUNT(functions), &lib.fault);
    lib.utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static bool fail(const struct packed *packed, struct error *error) {
    const char *cause = lib.error_string(packed->archive);
    return FAIL(error, "can't be unpacked: %s", cause ? cause : "it is damaged or cut short");
}

struct packed *packed_open(const char *path, bool is_raw, struct error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (error_is_set(&lib.fault)) {
        error_set(error, 0, "%s", lib.fault.message);
        return NULL;
    }
    struct packed *packed = mem_zeroed(1, sizeof *packed);
    struct archive *archive = packed->archive = mem_check(lib.read_new());
    const struct member *member = member_find(path);
    /* For a filter that it lacks, it would start a program. */
    bool ok =
        lib.read_support_filter_gzip(archive) == ARCHIVE_OK &&
        lib.read_support_filter_xz(archive) == ARCHIVE_OK &&
        lib.read_support_filter_bzip2(archive) == ARCHIVE_OK &&
        lib.read_support_filter_zstd(archive) == ARCHIVE_OK &&
        (is_raw ? lib.read_support_format_raw(archive) == ARCHIVE_OK
                : lib.read_support_format_tar(archive) == ARCHIVE_OK &&
                      lib.read_support_format_zip(archive) == ARCHIVE_OK) &&
        (member && member->bytes ? lib.read_open_memory(archive, member->bytes, member->size)
                                 : lib.read_open_filename(archive, path, 64 << 10)) == ARCHIVE_OK;
    if (!ok) {
        fail(packed, error);
        packed_close(packed);
        return NULL;
    }
    return packed;
}

bool packed_next(struct packed *packed, struct packed_entry *entry, struct error *error) {
    locale_t before = uselocale(lib.utf8);
    struct archive_entry *next = NULL;
    int status = lib.read_next_header(packed->archive, &next);
    bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    if (found) {
        const char *name = lib.entry_pathname(next);
        bool is_file = lib.entry_filetype(next) == AE_IFREG;
        *entry = (struct packed_entry){is_file && name ? name : "", lib.entry_size(next),
                                       lib.entry_mtime(next)};
    }
    uselocale(before);
    return found || (status != ARCHIVE_EOF && fail(packed, error));
}

size_t packed_read(struct packed *packed, void *out, size_t size, struct error *error) {
    la_ssize_t got = lib.read_data(packed->archive, out, size);
    return got < 0 ? (size_t)fail(packed, error) : (size_t)got;
}

bool packed_can_skip(struct packed *packed) {
    return lib.filter_count(packed->archive) <= 1;
}

void packed_close(struct packed *packed) {
    if (packed) {
        (void)lib.read_free(packed->archive);
        free(packed);
    }
}
