#include "runs/record.h"

#include "base/mem.h"
#include "base/order.h"

int record_order(const struct record *a, const struct record *b) {
    int order = ORDER(b->held, a->held);
    order = order ? order : ORDER(b->run->identity.grade, a->run->identity.grade);
    order = order ? order : ORDER(a->carried, b->carried);
    order = order ? order : ORDER(a->turn, b->turn);
    return order ? order : ORDER(a->id, b->id);
}

void groups_free(struct groups *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        evidence_free(&groups->items[i].said);
    }
    free(groups->items);
    free(groups->members);
    *groups = (struct groups){0};
}
