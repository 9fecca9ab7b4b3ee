/* COLLATE naturally sorts as people do: tp2 before tp16. */
#include "base/order.h"
#include "store/db.h"

static int in_natural_order(void *context, int a_length, const void *a, int b_length,
                            const void *b) {
    (void)context;
    if (a_length == b_length && !memcmp(a, b, (size_t)a_length)) {
        return 0;
    }
    char *first = mem_strndup(a, (size_t)a_length);
    char *second = mem_strndup(b, (size_t)b_length);
    int order = order_texts(first, second);
    free(first);
    free(second);
    return order;
}

void db_add_collation(struct store *store) {
    db_check(store,
             sqlite3_create_collation(store->db, "naturally", SQLITE_UTF8, NULL, in_natural_order));
}
