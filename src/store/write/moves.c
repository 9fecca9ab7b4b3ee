#include "store/write/moves.h"

#include "base/files.h"

#include <errno.h>
#include <unistd.h>

/* The stored files by their content. */
struct moves {
    struct map latest; /* a source's id */
    struct map same;   /* by a source's id, an earlier one of that content */
};

void moves_free(struct moves *moves) {
    if (moves) {
        map_free(&moves->latest);
        map_free(&moves->same);
        free(moves);
    }
}

static struct moves *load(struct store *store) {
    struct moves *moves = mem_zeroed(1, sizeof *moves);
    sqlite3_stmt *row = DB_QUERY(
        store,
        "SELECT content, source_id FROM benchdb_files WHERE content NOT NULL ORDER BY source_id DESC");
    while (db_step(store, row)) {
        int64_t *latest = map_at(&moves->latest, (uint64_t)sqlite3_column_int64(row, 0));
        if (*latest) {
            *map_at(&moves->same, (uint64_t)sqlite3_column_int64(row, 1)) = *latest;
        }
        *latest = sqlite3_column_int64(row, 1);
    }
    return moves;
}

static bool has_left(struct store *store, int64_t source_id, int64_t content, const char *name) {
    char *path = DB_TEXT(
        store,
        "SELECT path FROM sources JOIN benchdb_files USING (source_id) WHERE source_id = ? AND content = ?",
        {INT(source_id), INT(content)});
    bool left = path && (!name || text_equal(path_name(path), name)) && access(path, F_OK) != 0 &&
                errno == ENOENT;
    free(path);
    return left;
}

int64_t moves_content(struct run *const *runs, size_t count) {
    uint64_t content = 0;
    for (size_t i = 0; i < count; i++) {
        content += key_number(runs[i]->identity.key);
    }
    return (int64_t)content;
}

static const struct moves *moves_of(struct ledger *ledger) {
    return ledger->moves = ledger->moves ? ledger->moves : load(ledger->store);
}

int64_t moves_find_gone(struct ledger *ledger, int64_t content, const char *name) {
    const struct moves *moves = moves_of(ledger);
    int64_t id = map_get(&moves->latest, (uint64_t)content);
    while (id && !has_left(ledger->store, id, content, name)) {
        id = map_get(&moves->same, (uint64_t)id);
    }
    return id;
}

int64_t moves_find(struct ledger *ledger, const char *path, struct run *const *runs, size_t count) {
    uint64_t content = (uint64_t)moves_content(runs, count);
    int64_t id = 0;
    for (size_t kept = count; kept && !id; content -= (uint64_t)moves_content(&runs[--kept], 1)) {
        id = moves_find_gone(ledger, (int64_t)content, kept == count ? NULL : path_name(path));
    }
    return id;
}
