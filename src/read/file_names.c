#include "read/file_names.h"

#include "base/files.h"
#include "base/mem.h"
#include "base/text.h"

const char *const packings[] = {"", ".gz", ".zst", ".zstd", ".xz", ".bz2", NULL};

size_t name_unpacked_length(const char *name) {
    const char *dot = strrchr(name, '.');
    for (size_t i = 1; dot && packings[i]; i++) {
        if ((dot[1] | 0x20) == packings[i][1] && strcasecmp(dot, packings[i]) == 0) {
            return (size_t)(dot - name);
        }
    }
    return strlen(name);
}

bool name_has_suffix(const char *name, const char *suffixes) {
    size_t length = name_unpacked_length(name);
    const char *dot = memrchr(name, '.', length);
    return dot && text_span_in(dot, length - (size_t)(dot - name), suffixes);
}

bool name_is_never_result(const char *name) {
    return name_has_suffix(name,
                           ".html .htm .py .sh .toml .c .h .cpp .js .ts .rs .go .sql .svg .xml "
                           ".tex .patch .diff .png .jpg .jpeg .gif .pdf .so .safetensors .gguf");
}

char *file_stem(const char *path) {
    const char *name = path_name(path);
    char *stem = mem_strndup(name, name_unpacked_length(name));
    char *dot = strrchr(stem, '.');
    /* In "rate0.5" the dot starts no suffix. */
    if (dot && dot != stem && !strchr("0123456789", dot[1])) {
        *dot = '\0';
    }
    return stem;
}
