/* The models that a server lists. */
#ifndef BENCHDB_COLLECT_CLIENT_MODELS_H
#define BENCHDB_COLLECT_CLIENT_MODELS_H

#include "collect/client/endpoint.h"

struct models {
    long status;  /* HTTP's; 0 if nothing answered */
    bool is_list; /* the answer is one, though it may be empty */
    struct strings names;
    double vocabulary; /* the first model's size, which llama.cpp tells; else NaN */
};

/* Also learns where the endpoint's API lies. Fails if nothing answers. Free them either way. */
bool models_ask(struct models *models, struct endpoint *endpoint, struct error *error);
void models_free(struct models *models);

#endif
