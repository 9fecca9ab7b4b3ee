#include "read/members.h"

#include "base/files.h"
#include "base/mem.h"
#include "base/pattern.h"
#include "read/file_names.h"
#include "read/libarchive.h"

#include <math.h>
#include <search.h>
#include <zstd.h>

enum {
    MOST_NESTED = 2,
    MOST_ENTRIES = 200000,
    MOST_PARTS = 64, /* of a path */
    MOST_MEMBER_BYTES = 256 << 20,
    MOST_HELD_BYTES = 1 << 30,
    MOST_UNASKED_BYTES = 256 << 20,
    FIRST_BYTES = 4 << 20,
    CHUNK = 64 << 10,
};
/* Results pack to a tenth or so. What an archive may unpack to grows with its size by this. */
enum { MOST_RATIO = 200 };

static void *members;
static size_t held_bytes;

struct opening {
    struct packed *packed;
    const char *path;
    struct error *error;
    int64_t unpacked;
    int64_t most_unpacked;
    bool shows_result;
    struct {
        struct member *items;
        size_t count;
        size_t capacity;
    } files;
};

bool name_is_archive(const char *name) {
    return name_has_suffix(name, ".tar") || text_ends_with(name, ".zip") ||
           text_ends_with(name, ".tgz") || text_ends_with(name, ".txz");
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static struct member *find(const char *path) {
    struct member **found = members ? tfind(&path, &members, compare_paths) : NULL;
    return found ? *found : NULL;
}

const struct member *member_find(const char *path) {
    return find(path);
}

bool member_stat(const char *path, struct stat *status) {
    const struct member *member = find(path);
    if (member) {
        *status = (struct stat){.st_mode = member->bytes ? S_IFREG : S_IFDIR,
                                .st_size = (off_t)member->size,
                                .st_mtim.tv_sec = member->time};
    }
    return member || stat(path, status) == 0;
}

/* The member at that path below the archive, which is added with the folders above it. */
static struct member *reach(const char *archive, const char *path) {
    struct member *member = find(path);
    if (!member) {
        member = mem_zeroed(1, sizeof *member);
        member->path = mem_strdup(path);
        mem_check(tsearch(member, &members, compare_paths));
        if (!text_equal(path, archive)) {
            char *folder = path_folder(path);
            strings_add(&reach(archive, folder)->names, path_name(path));
            free(folder);
        }
    }
    return member;
}

/* NULL for what a listing would leave out, and with an error for a path that climbs out. The caller
 * frees it. */
static char *path_of(const struct opening *opening, const char *name) {
    char *copy = mem_strdup(name);
    for (char *at = copy; (at = strchr(at, '\\'));) { /* as Windows writes them */
        *at = '/';
    }
    struct strings parts = strings_split(copy, '/');
    struct text path = {0};
    text_add(&path, opening->path);
    bool is_shown =
        parts.count <= MOST_PARTS ||
        FAIL(opening->error, "has a path of more than the limit of %d parts", MOST_PARTS);
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (text_equal(part, "..")) {
            is_shown = FAIL(opening->error, "has a path that climbs out of it with \"..\"");
        } else if (*part && !text_equal(part, ".")) {
            is_shown = is_shown && *part != '.' && !text_equal(part, "__MACOSX");
            text_join(&path, "/", part);
        }
    }
    if (!is_shown || path.length == strlen(opening->path)) {
        text_free(&path);
    }
    strings_free(&parts);
    free(copy);
    return path.data;
}

static bool count_unpacked(struct opening *opening, int64_t bytes) {
    opening->unpacked += bytes < opening->most_unpacked ? bytes : opening->most_unpacked;
    return opening->unpacked < opening->most_unpacked ||
           FAIL(opening->error, "unpacks to more than the limit of %d times its size", MOST_RATIO);
}

static bool is_packed(const char *name) {
    return name_is_archive(name) || name_is_workbook(name) ||
           name_unpacked_length(name) < strlen(name);
}

/* Text is packed again, since logs are large and pack well. */
static void hold(struct opening *opening, struct member member, struct text *content) {
    if (is_packed(member.path) || content->length < CHUNK) {
        member.size = content->length;
        member.bytes = mem_resize(text_take(content), member.size + 1, 1);
    } else {
        size_t room = ZSTD_compressBound(content->length);
        char *packed = mem_resize(NULL, room, 1);
        member.size = ZSTD_compress(packed, room, content->data, content->length, 1);
        member.bytes =
            mem_resize(mem_check(ZSTD_isError(member.size) ? NULL : packed), member.size, 1);
    }
    *LIST_PUSH(&opening->files) = member;
    if ((held_bytes += member.size) > MOST_HELD_BYTES) {
        error_set(opening->error, 0,
                  "would take the archives past the limit of %d GiB of memory; unpack it",
                  MOST_HELD_BYTES >> 30);
    }
}

/* Returns how many of its bytes it unpacked. */
static int64_t take_file(struct opening *opening, const struct packed_entry *entry) {
    static struct pattern sign = {
        .source =
            "(?i)ttft|tpot|latenc|throughput|tput|tok(en)?s?[-_ ]?(per|/ ?s|_s\\b)|\\bt/s|(?<!ht)tps|avg_ts|eval[ _]"};
    char *path = name_is_never_result(entry->name) ? NULL : path_of(opening, entry->name);
    struct text content = {0};
    char *chunk = mem_resize(NULL, CHUNK, 1);
    bool is_wanted = path;
    for (size_t got;
         is_wanted && (got = packed_read(opening->packed, chunk, CHUNK, opening->error));) {
        bool is_utf16 = (unsigned char)*chunk >= 0xFE;
        is_wanted = count_unpacked(opening, (int64_t)got) &&
                    (content.length || is_packed(path) || is_utf16 ||
                     !memchr(chunk, 0, got < 256 ? got : 256));
        opening->shows_result |=
            is_wanted && !content.length &&
            (is_utf16 || name_is_archive(path) || name_is_workbook(path) ||
             (is_packed(path) && name_has_suffix(path, ".json .jsonl .csv .log")));
        text_append(&content, chunk, got);
        if (is_wanted && fmax((double)entry->size, (double)content.length) > MOST_MEMBER_BYTES) {
            is_wanted = FAIL(opening->error,
                             "has a file of more than the limit of %d MiB, %.80s; unpack it",
                             MOST_MEMBER_BYTES >> 20, path_name(path));
        }
    }
    int64_t taken = (int64_t)content.length;
    if (is_wanted && !error_is_set(opening->error)) {
        opening->shows_result = opening->shows_result ||
                                pattern_search(&sign, text_string(&content), content.length, NULL);
        hold(opening, (struct member){path, .time = entry->time}, &content);
    } else {
        free(path);
    }
    text_free(&content);
    free(chunk);
    return taken;
}

static bool take_files(struct opening *opening, bool named) {
    struct packed_entry entry;
    for (size_t count = 0;
         !error_is_set(opening->error) && packed_next(opening->packed, &entry, opening->error);
         count++) {
        int64_t taken = take_file(opening, &entry);
        if (!packed_can_skip(opening->packed) && entry.size > taken) {
            count_unpacked(opening, entry.size - taken);
        }
        if (count == MOST_ENTRIES) {
            error_set(opening->error, 0, "has more than the limit of %d entries", MOST_ENTRIES);
        }
        if (!named && !opening->shows_result && opening->unpacked > FIRST_BYTES) {
            break;
        }
    }
    return !error_is_set(opening->error) && (named || opening->shows_result);
}

static size_t archives_around(const char *path) {
    char *folder = path_folder(path);
    size_t count = find(folder) ? name_is_archive(folder) + archives_around(folder) : 0;
    free(folder);
    return count;
}

bool archive_open(const char *path, bool named, struct error *error) {
    struct stat status = {0};
    member_stat(path, &status);
    if (S_ISDIR(status.st_mode)) {
        return true;
    }
    if (archives_around(path) >= MOST_NESTED) {
        return FAIL(error, "lies within more archives than the limit of %d", MOST_NESTED - 1);
    }
    if (!named && status.st_size > MOST_UNASKED_BYTES) {
        return false;
    }
    /* An inner archive gets no allowance of its own, so many of them add up to no more. */
    struct opening opening = {packed_open(path, false, error), path, error,
                              .most_unpacked =
                                  status.st_size * MOST_RATIO + (find(path) ? CHUNK : 64 << 20)};
    bool ok = opening.packed && take_files(&opening, named);
    packed_close(opening.packed);
    if (ok) {
        struct member *own = reach(path, path);
        free(own->bytes);
        own->bytes = NULL;
    }
    for (size_t i = 0; i < opening.files.count; i++) {
        struct member *file = &opening.files.items[i];
        if (ok) { /* of two with one path, the later counts */
            struct member *member = reach(path, file->path);
            free(member->bytes);
            *member = (struct member){
                member->path, file->bytes, file->size,
                file->time ^ status.st_mtim.tv_sec ^ status.st_mtim.tv_nsec << 32, member->names};
        } else {
            held_bytes -= file->size;
            free(file->bytes);
        }
        free(file->path);
    }
    free(opening.files.items);
    return ok;
}

static void free_member(void *item) {
    struct member *member = item;
    free(member->path);
    free(member->bytes);
    strings_free(&member->names);
    free(member);
}

void members_free(void) {
    tdestroy(members, free_member);
    members = NULL;
    held_bytes = 0;
}
