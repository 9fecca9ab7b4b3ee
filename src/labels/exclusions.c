#include "labels/exclusions.h"

#include "base/mem.h"

#include <fnmatch.h>

static bool matches(const char *typed, const char *path) {
    bool is_anchored = text_starts_with(typed, "./");
    bool is_deep = text_starts_with(typed, "**/");
    char *glob = mem_strdup(typed + (is_anchored ? strlen("./") : is_deep ? strlen("**/") : 0));
    for (size_t end = strlen(glob); end && glob[end - 1] == '/';) {
        glob[--end] = '\0';
    }
    is_deep = is_deep || (!is_anchored && !strchr(glob, '/'));
    int flags = FNM_LEADING_DIR | (strstr(glob, "**") ? 0 : FNM_PATHNAME);
    bool found = !fnmatch(glob, path, flags);
    while (!found && is_deep && (path = strchr(path, '/'))) {
        found = !fnmatch(glob, ++path, flags);
    }
    free(glob);
    return found;
}

bool globs_exclude(const struct strings *globs, const char *path) {
    bool found = false;
    for (size_t i = 0; i < globs->count && !found; i++) {
        found = matches(globs->items[i], path);
    }
    return found;
}
