#include "base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 64 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns) {
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

void suggest_offer(struct suggestion *suggestion, const char *name) {
    size_t typed = strnlen(suggestion->typed, LONGEST);
    size_t distance = edit_distance(suggestion->typed, typed, name, strnlen(name, LONGEST));
    bool near = distance <= 1 + typed / 4 || (typed >= 3 && strstr(name, suggestion->typed));
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

const char *suggest_phrase(struct suggestion *suggestion, const char *prefix) {
    if (!suggestion->best) {
        return "";
    }
    snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean %s%s?", prefix,
             suggestion->best);
    return suggestion->phrase;
}
