/* Each study's design in a line: "2 set-ups (alpha, beta) × 3 workloads (131 to 8,190 in) × 3 loads
 * (1 to 16 users); 1 missing". */
#include "base/order.h"
#include "model/spell.h"
#include "runs/design/steps.h"

enum { MOST_LISTED = 4, LONGEST_LIST = 60 };

enum axis { MODELS, SETUPS, WORKLOADS, LOADS, RIVALS, POINTS, AXES };

struct outline {
    const struct study *study;
    size_t counts[AXES];
    const char *names[LOADS][MOST_LISTED]; /* the first that were met */
    double least[AXES];                    /* of the input lengths, and of the loads */
    double most[AXES];
    const char *load_name;
    bool mixed_loads;
    const char *other_load; /* the words for one that is no number, or NULL */
    size_t most_repeats;
    const char *idle_role;
};

static void count(struct map *seen, struct outline *outline, enum axis axis, uint64_t level,
                  const char *name) {
    size_t times = (size_t)++ * map_at(seen, mix(outline->study->hash + axis, level));
    if (times == 1 && axis < LOADS && outline->counts[axis] < MOST_LISTED) {
        outline->names[axis][outline->counts[axis]] = name ? name : "unknown";
    }
    outline->counts[axis] += times == 1;
    if (axis == POINTS && times > outline->most_repeats) {
        outline->most_repeats = times;
    }
}

static void widen(struct outline *outline, enum axis axis, double value) {
    outline->least[axis] = fmin(outline->least[axis], value);
    outline->most[axis] = fmax(outline->most[axis], value);
}

static struct outline *outline_of(struct pool *outlines, const struct study *study) {
    struct outline *outline = pool_get(outlines, study->hash, sizeof *outline);
    for (enum axis axis = 0; !outline->study && axis < AXES; axis++) {
        outline->least[axis] = outline->most[axis] = NAN;
    }
    outline->study = study;
    return outline;
}

static void add_curve(struct map *seen, struct outline *outline, const struct curve *curve) {
    const char *stem = NULL;
    if (curve->model) {
        model_stem(curve->model, &stem);
    }
    count(seen, outline, MODELS, hash_text(curve->model), stem);
    count(seen, outline, SETUPS, hash_text(curve->setup), curve->setup);
    count(seen, outline, WORKLOADS, hash_text(curve->workload), curve->workload);
    count(seen, outline, RIVALS, curve->identity, NULL);
    widen(outline, WORKLOADS, curve->lengths[LENGTH_IN]);
    const char *name = run_text(curve->run, RUN_X_NAME);
    outline->mixed_loads |= name && outline->load_name && !text_equal(name, outline->load_name);
    outline->load_name = name ? name : outline->load_name;
}

static int by_text(const void *a, const void *b) {
    return order_texts(*(const char *const *)a, *(const char *const *)b);
}

static void add_count(struct text *out, size_t count, const char *noun) {
    text_add(out, out->length ? " × " : "");
    spell_number(out, (double)count, 0);
    text_addf(out, " %s%s", noun, count == 1 ? "" : "s");
}

/* Returns whether they are few and short enough. */
static bool add_names(struct text *out, struct outline *outline, enum axis axis) {
    size_t count = outline->counts[axis];
    struct text list = {0};
    if (count <= MOST_LISTED) {
        qsort(outline->names[axis], count, sizeof(char *), by_text);
        for (size_t i = 0; i < count; i++) {
            text_join(&list, ", ", outline->names[axis][i]);
        }
    }
    bool fits = list.length && list.length <= LONGEST_LIST;
    if (fits) {
        text_addf(out, " (%s)", list.data);
    }
    text_free(&list);
    return fits;
}

static void add_range(struct text *out, const struct outline *outline, enum axis axis) {
    double ends[] = {outline->least[axis], outline->most[axis]};
    text_add(out, " (");
    for (size_t i = ends[0] == ends[1]; i < COUNT(ends); i++) {
        double value = axis == LOADS ? ends[i] : rint(ends[i]);
        spell_number(out, value, value == trunc(value) ? 0 : 1);
        text_add(out, i ? "" : " to ");
    }
}

static void add_loads(struct text *out, const struct outline *outline) {
    const char *name = outline->load_name;
    if (!name) {
        return;
    }
    add_count(out, outline->counts[LOADS], "load");
    if (isnan(outline->most[LOADS])) {
        text_add(out, " (unlimited)");
    } else if (!outline->mixed_loads) {
        add_range(out, outline, LOADS);
        text_addf(out, " %s%s)",
                  text_equal(name, "concurrency") ? (outline->most[LOADS] == 1 ? "user" : "users")
                  : text_equal(name, "request_rate")
                      ? (outline->most[LOADS] == 1 ? "request/s" : "requests/s")
                  : text_equal(name, "batch_size") ? "in a batch"
                                                   : name,
                  outline->other_load ? outline->other_load : "");
    }
}

static char *line_of(struct outline *outline) {
    const size_t *counts = outline->counts;
    struct text line = {0};
    if (counts[MODELS] > 1) {
        add_count(&line, counts[MODELS], "model");
        add_names(&line, outline, MODELS);
    }
    add_count(&line, counts[SETUPS], "set-up");
    add_names(&line, outline, SETUPS);
    if (counts[WORKLOADS] > 1 || !text_equal(outline->names[WORKLOADS][0], "unknown")) {
        add_count(&line, counts[WORKLOADS], "workload");
        bool spreads = outline->most[WORKLOADS] >= FAR * fmax(outline->least[WORKLOADS], 1);
        if (spreads && outline->least[WORKLOADS] > 0) {
            add_range(&line, outline, WORKLOADS);
            text_add(&line, " in)");
        } else {
            add_names(&line, outline, WORKLOADS);
        }
    }
    add_loads(&line, outline);
    if (outline->most_repeats > 1) {
        text_addf(&line, ", up to %zu repeats", outline->most_repeats);
    }
    double grid = (double)counts[RIVALS] * (double)counts[WORKLOADS] * (double)counts[LOADS];
    double missing = grid - (double)counts[POINTS];
    if (missing > 0) {
        bool few = 3 * missing <= grid;
        text_add(&line, "; ");
        spell_number(&line, few ? missing : (double)counts[POINTS], 0);
        text_add(&line, few ? " missing" : " combinations measured");
    }
    if (outline->idle_role) {
        text_addf(&line, "; roles: names \"%s\", which no run here has", outline->idle_role);
    }
    return text_take(&line);
}

static bool has_factor(const struct form *form, const char *name) {
    enum column column = column_find(name);
    bool found = evidence_best(&form->run->evidence, name) || text_in(name, "date repeat") ||
                 (column != COLUMN_COUNT && run_knows(form->run, column));
    for (EACH_USE(use, form)) {
        found = found || !strcasecmp(name, use->factor) || !strcasecmp(name, use->word->text) ||
                !strcasecmp(name, use->word->stem);
    }
    return found;
}

/* Finds a name under `roles:` that no run of its study has, which is likely a slip. */
static void find_idle_roles(const struct work *work, struct pool *outlines) {
    struct map used = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work->forms.count; i++) {
            const struct form *form = work->forms.items[i];
            for (size_t j = 0; form->has_rules && j < form->run->evidence.count; j++) {
                const char *name = ruled_factor(&form->run->evidence.items[j]);
                uint64_t key = mix(form->study->hash, hash_text(name));
                if (name && !map_get(&used, key) && pass) {
                    outline_of(outlines, form->study)->idle_role = name;
                } else if (name && !map_get(&used, key) && has_factor(form, name)) {
                    *map_at(&used, key) = 1;
                }
            }
        }
    }
    map_free(&used);
}

void design_summarize(struct work *work, struct design *design) {
    struct pool outlines = {0};
    struct map seen = {0};
    struct outline *outline = NULL;
    for (struct member *member = work->members; member < work->members + work->count; member++) {
        const struct study *study = member->form->study;
        struct curve *curve = member->curve;
        outline = outline && outline->study == study ? outline : outline_of(&outlines, study);
        if (curve->summarized_in != study) {
            curve->summarized_in = study;
            add_curve(&seen, outline, curve);
        }
        double x = member->load.x;
        size_t known = outline->counts[POINTS];
        count(&seen, outline, POINTS, mix(curve->key.low, hash_number(x)), NULL);
        if (outline->counts[POINTS] > known) {
            count(&seen, outline, LOADS, mix(hash_text(member->load.name), hash_number(x)), NULL);
            widen(outline, LOADS, x);
            if (isnan(x) && !text_equal(outline->other_load, ", and unlimited")) {
                outline->other_load = member->load.name ? ", and unlimited" : ", and unknown";
            }
        }
    }
    find_idle_roles(work, &outlines);
    for (size_t i = 0; i < outlines.count; i++) {
        outline = outlines.items[i];
        *LIST_PUSH(&design->summaries) =
            (struct study_summary){mem_strdup(outline->study->path), line_of(outline)};
    }
    pool_free(&outlines);
    map_free(&seen);
}
