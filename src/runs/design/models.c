/* One model under several names: /models/Qwen3-8B is Qwen/Qwen3-8B. Two owners' models of one name
 * stay two, and so do two folders whose names say nothing, such as checkpoint-500. */
#include "base/order.h"
#include "runs/design/steps.h"

size_t model_stem(const char *model, const char **start) {
    /* The hub's cache: .../models--OWNER--NAME/snapshots/HASH */
    const char *cached = strstr(model, "models--");
    const char *end = cached ? cached + strcspn(cached, "/") : model + strlen(model);
    while (end > model && end[-1] == '/') {
        end--;
    }
    const char *at = end;
    while (at > model && at[-1] != '/' && !(at - model > 1 && at[-1] == '-' && at[-2] == '-')) {
        at--;
    }
    *start = at;
    return (size_t)(end - at);
}

bool model_is_hub_name(const char *model) {
    const char *slash = strchr(model, '/');
    if (!slash || strchr("/.~", *model) || !slash[1] || strchr(slash + 1, '/')) {
        return false;
    }
    char *owner = mem_strndup(model, (size_t)(slash - model));
    bool is_folder = text_in(owner, "model models data weights checkpoints ckpt hf out output");
    free(owner);
    return !is_folder;
}

/* Whether a folder of this name is the same model wherever it lies. */
static bool names_a_model(const char *model) {
    static const char *const stages[] = {"checkpoint", "ckpt",  "iter", "step",    "epoch",
                                         "global",     "final", "run",  "version", "model"};
    const char *stem;
    size_t length = model_stem(model, &stem);
    for (size_t i = 0; i < COUNT(stages); i++) {
        if (!strncasecmp(stem, stages[i], strlen(stages[i]))) {
            return false;
        }
    }
    return length > 4 && strcspn(stem, "0123456789") < length && strspn(stem, "0123456789") < 3;
}

static int by_stem(const void *left, const void *right) {
    const char *a = (*(struct curve *const *)left)->model;
    const char *b = (*(struct curve *const *)right)->model;
    size_t a_length = model_stem(a ? a : "", &a);
    size_t b_length = model_stem(b ? b : "", &b);
    return a_length != b_length ? (a_length > b_length) - (a_length < b_length)
                                : strncasecmp(a, b, a_length);
}

static int by_stem_and_name(const void *left, const void *right) {
    const char *a = (*(struct curve *const *)left)->model;
    const char *b = (*(struct curve *const *)right)->model;
    int order = text_equal(a, b) ? 0 : by_stem(left, right);
    return order ? order : order_texts(a, b);
}

/* Whether a path has the owner of the hub name right before the model's own name. */
static bool names_owner(const char *path, const char *hub_name) {
    const char *stem;
    model_stem(path, &stem);
    while (stem > path && strchr("/-", stem[-1])) {
        stem--;
    }
    size_t owner = strcspn(hub_name, "/");
    return (size_t)(stem - path) >= owner && !strncasecmp(stem - owner, hub_name, owner);
}

/* The name of `model`, given the hub names with its stem and the first of all names with it. */
static const char *choose(const char *model, const struct curve *const *hubs, size_t count,
                          const char *first) {
    for (size_t i = 0; i < count; i++) {
        if (model_is_hub_name(model) ? !strcasecmp(model, hubs[i]->model)
                                     : names_owner(model, hubs[i]->model)) {
            return hubs[i]->model;
        }
    }
    if (count == 1 && !strstr(model, "models--")) {
        return hubs[0]->model;
    }
    return !count && names_a_model(model) && !strstr(model, "models--") ? first : model;
}

static void name_group(struct curve **curves, size_t count) {
    const struct curve **hubs = mem_zeroed(count, sizeof(void *));
    const char **chosen = mem_zeroed(count, sizeof(char *));
    size_t hub_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(hub_count && !strcasecmp(hubs[hub_count - 1]->model, curves[i]->model)) &&
            model_is_hub_name(curves[i]->model)) {
            hubs[hub_count++] = curves[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        chosen[i] = i && text_equal(curves[i]->model, curves[i - 1]->model)
                        ? chosen[i - 1]
                        : choose(curves[i]->model, hubs, hub_count, curves[0]->model);
    }
    for (size_t i = 0; i < count; i++) {
        curves[i]->model = chosen[i];
    }
    free(chosen);
    free(hubs);
}

void design_name_models(struct work *work) {
    size_t count = work->curves.count;
    struct curve **curves = (struct curve **)work->curves.items;
    find_models_in_words(work);
    for (size_t i = 0; i < count; i++) {
        curves[i]->model = run_text(curves[i]->run, RUN_MODEL);
    }
    pool_sort(&work->curves, by_stem_and_name);
    for (size_t first = 0, end; first < count; first = end) {
        end = group_end(work->curves.items, first, count, by_stem);
        if (curves[first]->model) {
            name_group(curves + first, end - first);
        }
    }
    join_model_spellings(work);
}
