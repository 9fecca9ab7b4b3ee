#include "runs/studies.h"

#include "base/map.h"
#include "base/mem.h"
#include "labels/path.h"

/* The length of a folder's path without its last `levels` names. */
static size_t length_above(const char *folder, size_t levels) {
    size_t length = strlen(folder);
    for (const char *slash; levels-- && length; length = slash ? (size_t)(slash - folder) : 0) {
        slash = memrchr(folder, '/', length);
    }
    return length;
}

/* The name of the folder that many levels above; "" past the root. The caller frees it. */
static char *name_above(const char *folder, size_t levels) {
    size_t end = length_above(folder, levels);
    size_t start = end ? length_above(folder, levels + 1) + 1 : 0;
    return mem_strndup(folder + start, end - start);
}

/* The nearest level above two folders at which their names differ; 0 if they lie in one folder. */
static size_t differing_level(const char *a, const char *b) {
    for (size_t level = 1; length_above(a, level) || length_above(b, level); level++) {
        char *first = name_above(a, level);
        char *second = name_above(b, level);
        bool differ = !text_equal(first, second);
        free(first);
        free(second);
        if (differ) {
            return level;
        }
    }
    return 0;
}

static void lengthen_path(struct run *run, uint64_t levels) {
    for (size_t level = 1; level < 63; level++) {
        char *name = levels >> level & 1 ? name_above(run->study, level) : NULL;
        char **paths[] = {&run->place.path, &run->place.rest};
        for (size_t i = 0; name && *name && i < COUNT(paths); i++) {
            char *longer = *paths[i] ? text_format("%s/%s", name, *paths[i]) : NULL;
            free(*paths[i]);
            *paths[i] = longer;
        }
        free(name);
    }
    labels_from_path(run);
}

static bool is_named_by_path(const struct run *run) {
    return run->place.path && !run->place.in_layout && *run->study;
}

bool studies_tell_apart(struct run **runs, size_t count) {
    struct map firsts = {0}; /* of each curve */
    struct map levels = {0}; /* a bit for each that counts, by the address of the study's name */
    bool several = false;
    for (size_t i = 1; i < count; i++) {
        several |= runs[i]->study != runs[0]->study;
    }
    for (size_t i = 0; several && i < count; i++) {
        if (is_named_by_path(runs[i])) {
            uint64_t curve = key_number(runs[i]->grouping.curve);
            const char *first = runs[map_default(&firsts, curve, (int64_t)i + 1) - 1]->study;
            size_t level = first == runs[i]->study ? 0 : differing_level(first, runs[i]->study);
            for (int side = 0; level && level < 63 && side < 2; side++) {
                *map_at(&levels, (uintptr_t)(side ? first : runs[i]->study)) |= (int64_t)1 << level;
            }
        }
    }
    for (size_t i = 0; levels.count && i < count; i++) {
        int64_t own = is_named_by_path(runs[i]) ? map_get(&levels, (uintptr_t)runs[i]->study) : 0;
        if (own) {
            lengthen_path(runs[i], (uint64_t)own);
        }
    }
    bool any = levels.count > 0;
    map_free(&firsts);
    map_free(&levels);
    return any;
}
