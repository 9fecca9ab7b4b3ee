#include "collect/programs/ports.h"

#include "base/pattern.h"
#include "base/text.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ANCESTORS = 64 };

/* Adds the first group of each line that matches. */
static void add_matches(const char *path, struct pattern *pattern, struct strings *found) {
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return;
    }
    struct match match;
    for (char line[512]; fgets(line, sizeof line, stream);) {
        if (pattern_find(pattern, line, &match)) {
            strings_adopt(found, match_text(&match, 1));
        }
    }
    (void)fclose(stream);
}

/* As a link in /proc/PID/fd names them. */
static struct strings listening_sockets(unsigned port) {
    /* From the local port to the inode, of a socket in state 0A, which is LISTEN. */
    static struct pattern listening = {.source = "^ *\\d+: \\w+:(\\w+ \\S+ 0A(?: +\\S+){5} +\\d+)"};
    struct strings rows = {0};
    add_matches("/proc/net/tcp", &listening, &rows);
    add_matches("/proc/net/tcp6", &listening, &rows);
    struct strings sockets = {0};
    for (size_t i = 0; i < rows.count; i++) {
        if (strtoul(rows.items[i], NULL, 16) == port) {
            strings_adopt(&sockets, text_format("socket:[%s]", strrchr(rows.items[i], ' ') + 1));
        }
    }
    strings_free(&rows);
    return sockets;
}

static bool holds_one_of(long process, const struct strings *sockets) {
    char *path = text_format("/proc/%ld/fd", process);
    DIR *folder = opendir(path);
    free(path);
    if (!folder) {
        return false;
    }
    bool holds = false;
    for (const struct dirent *entry; !holds && (entry = readdir(folder));) {
        char target[64] = "";
        holds = readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) > 0 &&
                strings_contain(sockets, target);
    }
    (void)closedir(folder);
    return holds;
}

/* 0 if it is unknown. */
static long parent_of(long process) {
    static struct pattern line = {.source = "^PPid:\\s+(\\d+)"};
    char *path = text_format("/proc/%ld/status", process);
    struct strings found = {0};
    add_matches(path, &line, &found);
    long parent = found.count ? strtol(found.items[0], NULL, 10) : 0;
    strings_free(&found);
    free(path);
    return parent;
}

bool port_is_served_by(unsigned port, long process) {
    struct strings sockets = listening_sockets(port);
    bool serves = false;
    for (int i = 0; !serves && process > 0 && i < MOST_ANCESTORS; i++) {
        serves = holds_one_of(process, &sockets);
        process = parent_of(process);
    }
    strings_free(&sockets);
    return serves;
}
