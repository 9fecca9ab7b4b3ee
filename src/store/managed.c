#include "store/managed.h"

#include "base/embedded.h"

#include <stdio.h>
#include <string.h>

static const char internal_prefix[] = "benchdb_";

/* In the files of sql/, a line that starts with CREATE starts a statement. */
static void add_statements(struct managed_objects *objects, const char *sql) {
    const char *at = text_starts_with(sql, "CREATE") ? sql : strstr(sql, "\nCREATE") + 1;
    for (const char *next; at; at = next ? next + 1 : NULL) {
        next = strstr(at, "\nCREATE");
        const char *end = memrchr(at, ';', next ? (size_t)(next - at) : strlen(at));
        struct managed_object *object = LIST_PUSH(objects);
        object->sql = mem_strndup(at, (size_t)(end - at));
        (void)sscanf(at, "CREATE %7s %63s", object->type, object->name);
        text_lower(object->type);
    }
}

struct managed_objects managed_list(enum sql_dialect dialect) {
    static const char *const folders[] = {"sql/internal/", "sql/views/"};
    struct managed_objects objects = {0};
    for (size_t i = 0; i < COUNT(folders); i++) {
        for (const struct embedded *file = NULL; (file = embedded_next(folders[i], file));) {
            char *sql = template_expand(file->text, dialect);
            add_statements(&objects, sql);
            free(sql);
        }
    }
    return objects;
}

void managed_free(struct managed_objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        free(objects->items[i].sql);
    }
    free(objects->items);
}

bool db_has_own_view(struct store *store, const char *name) {
    return !text_equal(name, "runs") &&
           DB_INTEGER(store, "SELECT 1 FROM sqlite_temp_master WHERE type = 'view' AND name = ?",
                      {TEXT(name)});
}

static bool is_internal(const struct managed_object *object) {
    return text_starts_with(object->name, internal_prefix);
}

/* A public name that the user has taken for something of their own is left to them. */
static bool is_outdated(struct store *store, const struct managed_object *object) {
    return !DB_INTEGER(store,
                       "SELECT 1 FROM main.sqlite_master WHERE name = ?1 COLLATE NOCASE"
                       " AND (sql = ?2 OR NOT ?3 AND (type != 'view' OR ?1 NOT IN managed_views))",
                       {TEXT(object->name), TEXT(object->sql), INT(is_internal(object))});
}

bool db_managed_are_current(struct store *store) {
    struct managed_objects objects = managed_list(SQL_STOCK);
    bool current = true;
    for (size_t i = 0; current && i < objects.count; i++) {
        current = !is_outdated(store, &objects.items[i]);
    }
    managed_free(&objects);
    return current;
}

static void run_made(struct store *store, char *sql) {
    db_exec(store, sql);
    free(sql);
}

void db_renew_managed(struct store *store) {
    struct managed_objects objects = managed_list(SQL_STOCK);
    for (size_t i = 0; i < objects.count; i++) {
        const struct managed_object *object = &objects.items[i];
        if (is_internal(object) || is_outdated(store, object)) {
            run_made(store, text_format("DROP %s IF EXISTS main.%s; %s", object->type, object->name,
                                        object->sql));
            if (!is_internal(object)) {
                DB_RUN(store, "INSERT OR IGNORE INTO managed_views VALUES (?)",
                       {TEXT(object->name)});
            }
        }
    }
    managed_free(&objects);
}

/* A view that came after format 1 gives way to the user's object of that name. No other view may
 * rest on it, so whatever benchdb itself needs of it stands in sql/internal. */
static bool gives_way(struct store *store, const struct managed_object *object) {
    static const char of_format_1[] =
        "batch_scaling capacity checks cost current_runs frontier goodput gpu_health intvty "
        "judged_requests metrics overview per_gpu point_attainment points quantiles repeats run_labels";
    return !is_internal(object) && !text_in(object->name, of_format_1) &&
           DB_INTEGER(store,
                      "SELECT 1 FROM main.sqlite_master WHERE name = ?1 COLLATE NOCASE"
                      " AND (type != 'view' OR ?1 NOT IN managed_views)",
                      {TEXT(object->name)});
}

void db_create_temp_managed(struct store *store, const char *kind) {
    struct managed_objects objects = managed_list(SQL_NATIVE);
    for (size_t i = 0; i < objects.count; i++) {
        const struct managed_object *object = &objects.items[i];
        if ((text_equal(object->type, kind) || text_equal(object->name, kind)) &&
            !gives_way(store, object) &&
            !DB_INTEGER(store, "SELECT 1 FROM sqlite_temp_master WHERE name = ?",
                        {TEXT(object->name)})) {
            run_made(store, text_format("CREATE TEMP%s", object->sql + strlen("CREATE")));
        }
    }
    managed_free(&objects);
}

bool db_is_current(struct store *store, const char *kind) {
    return DB_INTEGER(store, "SELECT 1 FROM main.benchdb_current WHERE kind = ?", {TEXT(kind)});
}

/* Each rests on those before it. */
static const char *const figure_tables[] = {"gpu_figures", "findings", "checked", "points"};

static void empty_live_view(struct store *store, const char *table) {
    run_made(store, text_format(
                        "DROP VIEW IF EXISTS temp.benchdb_live_%s; CREATE TEMP VIEW benchdb_live_%s"
                        " AS SELECT * FROM main.benchdb_%s WHERE 0",
                        table, table, table));
}

void db_create_empty_live_views(struct store *store) {
    for (size_t i = 0; i < COUNT(figure_tables); i++) {
        empty_live_view(store, figure_tables[i]);
    }
}

/* A live view that has been stored is emptied, so that the next ones needn't prepare it again. */
void db_store_figures(struct store *store) {
    db_renew_names(store);
    if (db_is_current(store, "figures")) {
        return;
    }
    db_create_temp_managed(store, "view");
    for (size_t i = 0; i < COUNT(figure_tables); i++) {
        run_made(store, text_format("INSERT OR FAIL INTO benchdb_%s SELECT * FROM benchdb_live_%s",
                                    figure_tables[i], figure_tables[i]));
        empty_live_view(store, figure_tables[i]);
    }
    for (size_t i = 0; i < COUNT(figure_tables); i++) {
        run_made(store, text_format("DROP VIEW temp.benchdb_live_%s", figure_tables[i]));
    }
    db_exec(store, "INSERT INTO benchdb_current VALUES ('figures')");
}
