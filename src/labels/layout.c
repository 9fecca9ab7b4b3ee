#include "labels/layout.h"

#include "base/files.h"
#include "base/mem.h"
#include "read/file_names.h"
#include "read/number.h"

#include <ctype.h>

bool layout_is_set_aside(const char *name) {
    const char *throttled = strstr(name, ".throttled-");
    return (throttled && isdigit((unsigned char)throttled[strlen(".throttled-")])) ||
           strstr(name, ".empty.");
}

bool layout_parse_stem(const char *stem, struct run_name *name) {
    size_t digits = *stem ? strspn(stem + 1, "0123456789.") : 0;
    if (!islower((unsigned char)*stem) || !digits || !text_starts_with(stem + 1 + digits, "-s")) {
        return false;
    }
    const char *seed = stem + 3 + digits;
    char *x = mem_strndup(stem + 1, digits);
    name->letter = *stem;
    bool ok = number_parse(x, &name->x) && !seed[strspn(seed, "0123456789")] &&
              number_parse(seed, &name->seed);
    free(x);
    return ok;
}

bool layout_is_root(const char *root, const char *profile) {
    return (text_equal(root, "runs") || text_equal(root, "results")) &&
           !text_equal(profile, "runs");
}

struct layout layout_of(const char *path) {
    struct layout layout = {0};
    char *stem = file_stem(path);
    layout.named =
        layout_parse_stem(stem, &layout.name) && name_has_suffix(path_name(path), ".jsonl .json");
    free(stem);
    struct strings parts = layout.named ? strings_split(path, '/') : (struct strings){0};
    if (parts.count > LAYOUT_FOLDERS + 1) {
        char **first = parts.items + parts.count - 1 - LAYOUT_FOLDERS;
        for (size_t i = 0; i < LAYOUT_FOLDERS && layout_is_root(first[-1], first[0]); i++) {
            strings_add(&layout.folders, first[i]);
        }
    }
    strings_free(&parts);
    return layout;
}
