/* A workload is a dataset with its lengths, those that were asked for or else those measured, and
 * with the words that describe its requests. */
#include "base/order.h"
#include "runs/design/steps.h"

#define SAME_LENGTH 0.05 /* a chat template adds a few tokens */

static bool names_workload(const struct use *use, const void *unused) {
    (void)unused;
    return use_has(use, NAMES_WORKLOAD);
}

static void add_request_words(struct text *out, const struct form *form) {
    struct text words = {0};
    for (const struct field *field = form->fields; field < form->fields + form->field_count;
         field++) {
        text_truncate(&words, 0);
        field_spell(&words, field, names_workload, NULL);
        bool has_key = !field_is_path(field) && !text_in(field->key->name, "workload tag name");
        if (words.length && field->phrase->count &&
            (has_key || !text_in(words.data, text_string(out)))) {
            text_join(out, " ", has_key ? field->key->name : words.data);
            text_add(out, has_key ? "=" : "");
            text_add(out, has_key ? words.data : "");
        }
    }
    text_free(&words);
    for (enum column column = 0; form->has_rules && column <= RUN_OSL; column++) {
        if (column_makes_setup(NULL, column) && !column_makes_setup(form, column) &&
            run_knows(form->run, column)) {
            text_join(out, " ", columns[column].name);
            text_add(out, "=");
            spell_column(out, form->run, column);
        }
    }
}

static void find_sizes(struct curve *curve) {
    const struct form *form = curve->form;
    curve->context = NAN;
    curve->depth = text_equal(run_text(curve->run, RUN_TOOL), "llama-bench") ? 0 : NAN;
    for (const struct field *field = form->fields; field < form->fields + form->field_count;
         field++) {
        for (const struct use *use = field->uses; use < field->uses + field->phrase->count; use++) {
            if (text_equal(field->key->name, "depth")) {
                curve->depth = use->word->number;
            } else if (use_has(use, NAMES_WORKLOAD) && !isnan(use->word->number) &&
                       use_meanings(field, use) & MEANS_SIZE &&
                       use_meanings(field, use) & MEANS_LENGTH) {
                curve->context = use->word->number;
            }
        }
    }
}

static void describe(struct work *work, struct curve *curve) {
    curve->dataset = run_text(curve->run, RUN_DATASET);
    for (enum length i = 0; i < LENGTH_COUNT; i++) {
        curve->asked[i] = run_number(curve->run, i ? RUN_OSL : RUN_ISL);
        curve->measured[i] =
            curve->counts[i] ? curve->sums[i] / 1024 / (double)curve->counts[i] : NAN;
    }
    find_sizes(curve);
    struct text words = {0};
    add_request_words(&words, curve->form);
    curve->requests = words.length ? arena_copy(&work->memory, words.data) : NULL;
    text_free(&words);
}

static int by_words(const void *left, const void *right) {
    const struct curve *a = *(struct curve *const *)left;
    const struct curve *b = *(struct curve *const *)right;
    int order = order_texts(a->model, b->model);
    return order ? order : order_texts(a->requests, b->requests);
}

static int by_request(const void *left, const void *right) {
    const struct curve *a = *(struct curve *const *)left;
    const struct curve *b = *(struct curve *const *)right;
    int order = by_words(left, right);
    order = order ? order : order_texts(a->dataset, b->dataset);
    for (enum length i = 0; i < LENGTH_COUNT && !order; i++) {
        order = order_numbers(a->asked[i], b->asked[i]);
    }
    return order;
}

static int by_request_and_key(const void *left, const void *right) {
    int order = by_request(left, right);
    return order ? order : curve_by_key(left, right);
}

static bool asks_for_both(const struct curve *curve) {
    return !isnan(curve->asked[LENGTH_IN] + curve->asked[LENGTH_OUT]);
}

static bool is_like(const struct curve *curve, const struct curve *stated) {
    bool like = !curve->dataset || text_equal(curve->dataset, stated->dataset);
    for (enum length i = 0; i < LENGTH_COUNT && like; i++) {
        double own = isnan(curve->measured[i]) ? curve->asked[i] : curve->measured[i];
        double other = isnan(stated->measured[i]) ? stated->asked[i] : stated->measured[i];
        like = fabs(own - other) <= SAME_LENGTH * other &&
               (isnan(curve->asked[i]) || curve->asked[i] == stated->asked[i]);
    }
    return like;
}

/* The one workload among those that a curve is like, if there is just one that says the most. */
static const struct curve *find_like(const struct curve *curve, const struct curve *stated,
                                     size_t count) {
    const struct curve *found[2] = {NULL, NULL}; /* without and with a dataset */
    size_t counts[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        if (is_like(curve, &stated[i])) {
            found[stated[i].dataset != NULL] = &stated[i];
            counts[stated[i].dataset != NULL]++;
        }
    }
    return counts[1] == 1 ? found[1] : !counts[1] && counts[0] == 1 ? found[0] : NULL;
}

/* A curve that measured what another asked for has that one's workload. The curves are sorted. */
static void take_stated_lengths(struct curve **curves, size_t count) {
    enum { MOST_STATED = 1000 };
    struct curve *stated = mem_zeroed(MOST_STATED < count ? MOST_STATED : count, sizeof *stated);
    size_t kinds = 0;
    for (size_t first = 0; first < count && kinds < MOST_STATED;
         first = group_end((void **)curves, first, count, by_request)) {
        if (asks_for_both(curves[first])) {
            stated[kinds++] = *curves[first];
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct curve *curve = curves[i];
        bool lacks = !curve->form->in_layout && !(curve->dataset && asks_for_both(curve));
        const struct curve *like = lacks ? find_like(curve, stated, kinds) : NULL;
        if (like) {
            curve->dataset = like->dataset;
            memcpy(curve->asked, like->asked, sizeof curve->asked);
        }
    }
    free(stated);
}

static int by_length(const void *left, const void *right, void *length) {
    enum length i = *(enum length *)length;
    return order_numbers((*(struct curve *const *)left)->measured[i],
                         (*(struct curve *const *)right)->measured[i]);
}

/* Sorts by one length, the unknown ones first, and returns the first that is known. */
static size_t sort_by(struct curve **curves, size_t count, enum length length) {
    qsort_r(curves, count, sizeof(void *), by_length, &length);
    size_t known = 0;
    while (known < count && isnan(curves[known]->measured[length])) {
        known++;
    }
    return known;
}

static double length_at(const void *curves, size_t index, enum length length) {
    return fmax(((struct curve *const *)curves)[index]->measured[length], 1);
}

/* Whether that length alone makes two curves of them. */
static bool were_parted(struct curve *const *curves, size_t count, enum length length) {
    struct map pieces = {0};
    bool parted = false;
    for (size_t i = 0; i < count && !parted; i++) {
        parted = curves[i]->piece[length] > 0 && map_differs(&pieces, curves[i]->form->spelled,
                                                             hash_number(curves[i]->piece[length]));
    }
    map_free(&pieces);
    return parted;
}

/* Where to part the curves by one length; 0 for nowhere. Where a length was asked for, it is enough
 * that they agree in it, but for inputs far apart: tools differ in what they make of that number.
 */
static size_t find_cut(struct curve **curves, size_t count, enum length length) {
    bool asked = !isnan(curves[0]->asked[length]);
    size_t known = sort_by(curves, count, length);
    if (known == count || (asked && length == LENGTH_OUT)) {
        return 0;
    }
    if (known && !asked) {
        return known;
    }
    size_t cut = known + widest_gap(curves + known, count - known, length, length_at);
    bool far = length_at(curves, count - 1, length) >= FAR * length_at(curves, known, length);
    bool wide =
        cut > known && length_at(curves, cut, length) > NEAR * length_at(curves, cut - 1, length);
    return far || (!asked && (wide || were_parted(curves, count, length))) ? cut : 0;
}

static void add_lengths(struct text *out, const double lengths[LENGTH_COUNT],
                        const bool measured[LENGTH_COUNT]) {
    for (enum length i = 0; i < LENGTH_COUNT; i++) {
        bool marked = i && measured[LENGTH_IN] && !isnan(lengths[LENGTH_IN]);
        text_add(out, i ? "/" : "");
        if (isnan(lengths[i])) {
            text_add(out, "?");
        } else {
            text_addf(out, "%s%.0f", measured[i] && !marked ? "~" : "", lengths[i]);
        }
    }
}

/* With `parted`, other curves that asked for the same lengths have another workload. */
static void name_group(struct work *work, struct curve **curves, size_t count, bool parted) {
    double typical[LENGTH_COUNT];
    double shown[LENGTH_COUNT];
    bool measured[LENGTH_COUNT];
    for (enum length i = 0; i < LENGTH_COUNT; i++) {
        size_t known = sort_by(curves, count, i);
        typical[i] = curves[(known + count - 1) / 2]->measured[i];
        measured[i] = isnan(curves[0]->asked[i]);
        shown[i] = measured[i] ? typical[i] : curves[0]->asked[i];
    }
    struct text name = {0};
    if (!isnan(shown[LENGTH_IN]) || !isnan(shown[LENGTH_OUT])) {
        add_lengths(&name, shown, measured);
    }
    if (curves[0]->dataset) {
        text_join(&name, " ", curves[0]->dataset);
    }
    if (parted && !measured[LENGTH_IN] && !isnan(typical[LENGTH_IN])) {
        text_addf(&name, " (~%.0f in)", typical[LENGTH_IN]);
    }
    if (curves[0]->requests) {
        text_join(&name, " ", curves[0]->requests);
    }
    const char *workload = arena_copy(&work->memory, name.data);
    for (size_t i = 0; i < count; i++) {
        curves[i]->workload = workload;
        curves[i]->contest = mix(hash_text(curves[i]->model), hash_text(workload));
        curves[i]->lengths[LENGTH_IN] =
            isnan(shown[LENGTH_IN]) ? curves[i]->context : shown[LENGTH_IN];
        curves[i]->lengths[LENGTH_OUT] = shown[LENGTH_OUT];
    }
    text_free(&name);
}

static void part(struct work *work, struct curve **curves, size_t count, bool parted) {
    for (enum length length = 0; length < LENGTH_COUNT; length++) {
        size_t cut = find_cut(curves, count, length);
        if (cut) {
            part(work, curves, cut, parted || length == LENGTH_IN);
            part(work, curves + cut, count - cut, parted || length == LENGTH_IN);
            return;
        }
    }
    name_group(work, curves, count, parted);
}

void design_name_workloads(struct work *work) {
    size_t count = work->curves.count;
    struct curve **curves = (struct curve **)work->curves.items;
    for (size_t i = 0; i < count; i++) {
        describe(work, curves[i]);
    }
    pool_sort(&work->curves, by_request_and_key);
    for (size_t first = 0, end; first < count; first = end) {
        end = group_end(work->curves.items, first, count, by_words);
        take_stated_lengths(curves + first, end - first);
    }
    pool_sort(&work->curves, by_request);
    for (size_t first = 0, end; first < count; first = end) {
        end = group_end(work->curves.items, first, count, by_request);
        part(work, curves + first, end - first, false);
    }
}
