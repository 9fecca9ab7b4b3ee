#include "ingest/names.h"

#include "importers/kit/importer.h"
#include "read/number.h"

#include <ctype.h>
#include <string.h>

static size_t unpacked_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && text_in(dot, ".gz .zst .zstd") ? (size_t)(dot - name) : strlen(name);
}

bool name_has_suffix(const char *name, const char *suffixes) {
    char *unpacked = mem_strndup(name, unpacked_length(name));
    bool has = text_in(strrchr(unpacked, '.'), suffixes);
    free(unpacked);
    return has;
}

bool name_is(const char *name, const char *wanted) {
    return text_starts_with(name, wanted) && unpacked_length(name) == strlen(wanted);
}

char *name_bundle(const char *name) {
    static const char *const of_any[] = {"_aiperf", "_gpu_telemetry", ".gpu"};
    static const char *const of_tables[] = {"_gpu", "-gpu", ".dmon", "_dmon"};
    char *stem = file_stem(name);
    if (text_equal(stem, "gpu_telemetry_export")) {
        free(stem);
        return mem_strdup("profile_export");
    }
    size_t tables = name_has_suffix(name, ".json .jsonl") ? 0 : COUNT(of_tables);
    for (size_t i = 0; i < COUNT(of_any) + tables; i++) {
        const char *ending = i < COUNT(of_any) ? of_any[i] : of_tables[i - COUNT(of_any)];
        if (text_ends_with(stem, ending)) {
            stem[strlen(stem) - strlen(ending)] = '\0';
            break;
        }
    }
    return stem;
}

int name_server_log_prefix(const char *name) {
    static const char ending[] = "server.log";
    size_t length = unpacked_length(name);
    size_t prefix = length - strlen(ending);
    return length >= strlen(ending) && text_starts_with(name + prefix, ending) ? (int)prefix : -1;
}

bool name_is_set_aside(const char *name) {
    const char *throttled = strstr(name, ".throttled-");
    return (throttled && isdigit((unsigned char)throttled[strlen(".throttled-")])) ||
           strstr(name, ".empty.");
}

bool name_parse_run(const char *stem, struct run_name *name) {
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

bool name_is_layout_root(const char *root, const char *profile) {
    return (text_equal(root, "runs") || text_equal(root, "results")) &&
           !text_equal(profile, "runs");
}
