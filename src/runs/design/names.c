/* A set-up's name: its hardware and engine where those vary among its model's set-ups, the owner's
 * own words for it, and then as much more as it takes to tell it from the others. */
#include "base/order.h"
#include "runs/design/name_pieces.h"

enum { SHORT_NAME = 24, ROOMY_NAME = 40, LONGEST_NAME = 60, FEW_SETTINGS = 6 };

static void add_piece(struct setup *setup) {
    if (setup->piece.length) {
        text_join(&setup->name, " ", setup->piece.data);
    }
    text_truncate(&setup->piece, 0);
}

static void count_holders(struct rivals *rivals) {
    for (size_t i = 0; i < rivals->count; i++) {
        const struct form *form = rivals->items[i].curve->form;
        for (EACH_USE(use, form)) {
            if (use_names_setup(use) && !use->is_echo) {
                ++*map_at(&rivals->holders, use->term->hash);
            }
        }
    }
}

/* The part of the path at that distance from its end; NULL past its start. */
static const struct field *part_of(const struct setup *setup, size_t distance) {
    const struct form *form = setup->curve->form;
    return distance < form->path_parts ? &form->fields[form->path_parts - 1 - distance] : NULL;
}

/* Adds the pieces if they tell set-ups of one name apart. A name that is clear goes without if it
 * lacks the room. */
static void add_if_telling(struct rivals *rivals, size_t room) {
    struct map firsts = {0};
    struct map torn = {0};
    for (const struct setup *setup = rivals->items; setup < rivals->items + rivals->count;
         setup++) {
        uint64_t name = hash_text(text_string(&setup->name));
        if (map_differs(&firsts, name, hash_text(text_string(&setup->piece)))) {
            *map_at(&torn, name) = 1;
        }
    }
    for (struct setup *setup = rivals->items; setup < rivals->items + rivals->count; setup++) {
        if (!torn.count || (setup->name.length + setup->piece.length > room &&
                            !map_get(&torn, hash_text(text_string(&setup->name))))) {
            text_truncate(&setup->piece, 0);
        }
        add_piece(setup);
    }
    map_free(&firsts);
    map_free(&torn);
}

static void offer_column(struct rivals *rivals, enum column column) {
    for (struct setup *setup = rivals->items; setup < rivals->items + rivals->count; setup++) {
        if (column_makes_setup(setup->curve->form, column)) {
            spell_label(&setup->piece, setup->curve->run, column);
        }
        if (name_says(&setup->name, text_string(&setup->piece))) {
            text_truncate(&setup->piece, 0);
        }
    }
    add_if_telling(rivals, ROOMY_NAME);
}

/* Returns whether any has a part so far from its end. */
static bool offer_part(struct rivals *rivals, size_t distance, bool stock_too) {
    bool any = false;
    for (struct setup *setup = rivals->items; setup < rivals->items + rivals->count; setup++) {
        const struct field *part = part_of(setup, distance);
        if (part) {
            spell_words(setup, part,
                        (struct choice){.rivals = rivals,
                                        .most_holders = (int64_t)rivals->count - 1,
                                        .stock_too = stock_too});
            any = true;
        }
    }
    add_if_telling(rivals, ROOMY_NAME);
    return any;
}

struct offered_key {
    const struct claim_key *key;
    size_t longest;
};

static int shortest_first(const void *left, const void *right) {
    const struct offered_key *a = *(struct offered_key *const *)left;
    const struct offered_key *b = *(struct offered_key *const *)right;
    return a->longest == b->longest ? strcmp(a->key->name, b->key->name)
                                    : ORDER(a->longest, b->longest);
}

static bool is_shared(const struct rivals *rivals, const struct field *field) {
    bool shared = true;
    for (const struct use *use = field->uses; use < field->uses + field->phrase->count; use++) {
        shared = shared && (!use_names_setup(use) ||
                            (size_t)map_get(&rivals->holders, use->term->hash) == rivals->count);
    }
    return shared;
}

/* The keys of the settings that not all share, the shortest first. */
static struct pool varying_keys(const struct rivals *rivals) {
    struct pool keys = {0};
    for (size_t i = 0; i < rivals->count; i++) {
        const struct form *form = rivals->items[i].curve->form;
        for (const struct field *field = form->fields + form->path_parts;
             field < form->fields + form->field_count; field++) {
            if (!is_shared(rivals, field)) {
                struct offered_key *key = pool_get(&keys, field->key->hash, sizeof *key);
                size_t length = strlen(field->key->name) + strlen(field->phrase->text);
                *key =
                    (struct offered_key){field->key, length > key->longest ? length : key->longest};
            }
        }
    }
    pool_sort(&keys, shortest_first);
    return keys;
}

static void spell_key(struct setup *setup, const struct offered_key *offered) {
    const struct form *form = setup->curve->form;
    for (size_t i = form->path_parts; i < form->field_count; i++) {
        if (form->fields[i].key == offered->key) {
            spell_setup_field(&setup->piece, &form->fields[i]);
        }
    }
}

static bool are_told_apart(const struct rivals *rivals) {
    struct map names = {0};
    for (size_t i = 0; i < rivals->count; i++) {
        *map_at(&names, hash_text(text_string(&rivals->items[i].name))) = 1;
    }
    bool apart = names.count == rivals->count;
    map_free(&names);
    return apart;
}

/* Of many settings, a name takes only those that it needs. If it still grows too long, one that no
 * rival shares stands for those before it. */
static void offer_settings(struct rivals *rivals) {
    struct pool keys = varying_keys(rivals);
    size_t *starts = mem_zeroed(rivals->count, sizeof *starts);
    for (size_t i = 0; i < keys.count && !are_told_apart(rivals); i++) {
        struct map holders = {0};
        for (size_t j = 0; j < rivals->count; j++) {
            struct setup *setup = &rivals->items[j];
            starts[j] = i ? starts[j] : setup->name.length;
            spell_key(setup, keys.items[i]);
            ++*map_at(&holders, hash_text(text_string(&setup->piece)));
            ++*map_at(&holders, ~hash_text(text_string(&setup->name)));
        }
        for (size_t j = 0; j < rivals->count; j++) {
            struct setup *setup = &rivals->items[j];
            if (setup->piece.length && setup->name.length + setup->piece.length > LONGEST_NAME &&
                map_get(&holders, hash_text(setup->piece.data)) == 1 &&
                map_get(&holders, ~hash_text(text_string(&setup->name))) > 1) {
                text_truncate(&setup->name, starts[j]);
                add_piece(setup);
            }
        }
        add_if_telling(rivals, keys.count > FEW_SETTINGS ? 0 : ROOMY_NAME);
        map_free(&holders);
    }
    free(starts);
    pool_free(&keys);
}

static void offer_ties(struct rivals *rivals) {
    for (size_t tie = 0; tie < TIE_LABELS && !are_told_apart(rivals); tie++) {
        for (size_t i = 0; i < rivals->count; i++) {
            spell_tie(&rivals->items[i].piece, rivals->items[i].curve, tie);
        }
        add_if_telling(rivals, ROOMY_NAME);
    }
}

static void offer_path(struct rivals *rivals, bool stock_too) {
    for (size_t distance = 0; !are_told_apart(rivals) && offer_part(rivals, distance, stock_too);) {
        distance++;
    }
}

/* For set-ups that have one name so far. */
static void tell_apart(struct setup *setups, size_t count) {
    static const enum column first[] = {RUN_FRAMEWORK, RUN_PRECISION, RUN_TP, RUN_GPUS};
    struct rivals rivals = {setups, count, {0}};
    count_holders(&rivals);
    for (size_t i = 0; i < COUNT(first); i++) {
        offer_column(&rivals, first[i]);
    }
    offer_part(&rivals, 1, false);
    for (enum column column = RUN_GPUS; column <= RUN_OSL && !are_told_apart(&rivals); column++) {
        if (column_makes_setup(NULL, column)) {
            offer_column(&rivals, column);
        }
    }
    offer_settings(&rivals);
    offer_column(&rivals, RUN_PROFILE);
    offer_path(&rivals, false);
    offer_path(&rivals, true);
    offer_ties(&rivals);
    map_free(&rivals.holders);
}

/* 0 for a label that isn't part of its set-up. */
static uint64_t hash_label(const struct setup *setup, enum column column) {
    const struct curve *curve = setup->curve;
    return column_makes_setup(curve->form, column) && run_knows(curve->run, column)
               ? hash_column(curve->run, column)
               : 0;
}

/* With `known_only`, a label that some lack doesn't vary for that. */
static bool varies(const struct rivals *rivals, enum column column, bool known_only) {
    uint64_t first = 0;
    for (size_t i = 0; i < rivals->count; i++) {
        uint64_t label = hash_label(&rivals->items[i], column);
        if (known_only ? first && label && label != first : i && label != first) {
            return true;
        }
        first = label ? label : first;
    }
    return false;
}

/* Its config, if those differ: whole if there is room for all, or else without the commonest words.
 */
static void spell_configs(struct rivals *all, size_t room) {
    struct choice choice = {.rivals = all, .most_holders = (int64_t)all->count};
    struct map first = {0};
    bool differ = false;
    size_t longest = 0;
    for (struct setup *setup = all->items; setup < all->items + all->count; setup++) {
        if (part_of(setup, 0)) {
            spell_words(setup, part_of(setup, 0), choice);
        }
        differ |= map_differs(&first, 0, hash_text(text_string(&setup->piece)));
        longest = setup->piece.length > longest ? setup->piece.length : longest;
    }
    map_free(&first);
    for (struct setup *setup = all->items; setup < all->items + all->count; setup++) {
        choice.most_holders = (int64_t)all->count - 1;
        for (bool again = differ && longest > room && setup->piece.length; again;
             choice.most_holders = choice.most_holders * 3 / 4) {
            spell_words(setup, part_of(setup, 0), choice);
            again = setup->piece.length > ROOMY_NAME && choice.most_holders > 1;
        }
        text_truncate(&setup->piece, differ ? setup->piece.length : 0);
    }
}

static void lead_with(struct setup *setup, enum column column) {
    const char *label = run_text(setup->curve->run, column);
    if (hash_label(setup, column) && !strcasestr(text_string(&setup->piece), label)) {
        text_join(&setup->name, " ", label);
    }
}

static bool config_says(const struct setup *setup, enum column column) {
    const char *config = run_text(setup->curve->run, RUN_CONFIG);
    const char *label = run_text(setup->curve->run, column);
    return config && label && strcasestr(config, label);
}

/* The engine is named where one kind of hardware has several, or where the config names it. */
static void start_names(struct rivals *all) {
    bool hardware_varies = varies(all, RUN_HARDWARE, false);
    bool engine_varies = varies(all, RUN_FRAMEWORK, true);
    struct map engines = {0};
    struct map contested = {0};
    for (const struct setup *setup = all->items; engine_varies && setup < all->items + all->count;
         setup++) {
        uint64_t hardware = hash_label(setup, RUN_HARDWARE);
        uint64_t engine = hash_label(setup, RUN_FRAMEWORK);
        if (engine && map_differs(&engines, hardware, engine)) {
            *map_at(&contested, hardware) = 1;
        }
    }
    spell_configs(all, hardware_varies ? 0 : SHORT_NAME);
    for (struct setup *setup = all->items; setup < all->items + all->count; setup++) {
        if (hardware_varies) {
            lead_with(setup, RUN_HARDWARE);
        }
        if (engine_varies && (map_get(&contested, hash_label(setup, RUN_HARDWARE)) ||
                              config_says(setup, RUN_FRAMEWORK))) {
            lead_with(setup, RUN_FRAMEWORK);
        }
        const char *checkpoint = setup->curve->checkpoint;
        if (checkpoint && *checkpoint && !name_says(&setup->piece, checkpoint)) {
            text_join(&setup->name, " ", checkpoint);
        }
        add_piece(setup);
    }
    map_free(&engines);
    map_free(&contested);
}

/* A set-up that needs no words to tell it apart takes the first that say anything. */
static void fill_empty(const struct rivals *all, struct setup *setup, const struct pool *keys,
                       const bool varying[COLUMN_COUNT]) {
    struct choice any = {.rivals = all, .most_holders = (int64_t)all->count};
    const struct run *run = setup->curve->run;
    if (part_of(setup, 0)) {
        spell_words(setup, part_of(setup, 0), any);
    }
    text_truncate(&setup->piece, setup->piece.length > ROOMY_NAME ? 0 : setup->piece.length);
    add_piece(setup);
    if (!setup->name.length) {
        for (enum column column = RUN_GPUS;
             column <= RUN_OSL && setup->name.length < SHORT_NAME / 2; column++) {
            if (varying[column]) {
                spell_label(&setup->piece, run, column);
                add_piece(setup);
            }
        }
    }
    if (!setup->name.length) {
        for (size_t i = 0; i < keys->count && setup->piece.length < SHORT_NAME / 2; i++) {
            spell_key(setup, keys->items[i]);
        }
        add_piece(setup);
    }
    if (!setup->name.length) {
        spell_column(&setup->name, run, RUN_HARDWARE);
        spell_column(&setup->piece, run, RUN_FRAMEWORK);
        add_piece(setup);
    }
    for (size_t distance = 0; !setup->name.length && part_of(setup, distance); distance++) {
        spell_words(setup, part_of(setup, distance), any);
        add_piece(setup);
    }
    text_add(&setup->name, setup->name.length ? "" : run_text(run, RUN_PROFILE));
}

static void fill_all_empty(struct rivals *all) {
    bool any = false;
    for (size_t i = 0; i < all->count; i++) {
        any |= !all->items[i].name.length;
    }
    if (!any) {
        return;
    }
    struct pool keys = varying_keys(all);
    bool varying[COLUMN_COUNT];
    for (enum column column = 0; column <= RUN_OSL; column++) {
        varying[column] = varies(all, column, false);
    }
    for (struct setup *setup = all->items; setup < all->items + all->count; setup++) {
        if (!setup->name.length) {
            fill_empty(all, setup, &keys, varying);
        }
    }
    pool_free(&keys);
}

static int by_name(const void *left, const void *right) {
    return strcmp(text_string(&((const struct setup *)left)->name),
                  text_string(&((const struct setup *)right)->name));
}

static int by_name_and_curve(const void *left, const void *right) {
    int order = by_name(left, right);
    return order ? order
                 : curve_by_key(&((const struct setup *)left)->curve,
                                &((const struct setup *)right)->curve);
}

static void for_each_shared_name(struct rivals *all,
                                 void (*step)(struct setup *setups, size_t count)) {
    qsort(all->items, all->count, sizeof *all->items, by_name_and_curve);
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        while (end < all->count && !by_name(&all->items[first], &all->items[end])) {
            end++;
        }
        if (end - first > 1) {
            step(all->items + first, end - first);
        }
    }
}

static void number(struct setup *setups, size_t count) {
    for (size_t i = 1; i < count; i++) {
        name_shorten(&setups[i].name, LONGEST_NAME - strlen(" #100000"));
        text_addf(&setups[i].name, " #%zu", i + 1);
    }
}

static void name_rivals(struct rivals *all) {
    count_holders(all);
    start_names(all);
    for_each_shared_name(all, tell_apart);
    fill_all_empty(all);
    for_each_shared_name(all, tell_apart);
    for (size_t i = 0; i < all->count; i++) {
        name_shorten(&all->items[i].name, LONGEST_NAME);
    }
    while (!are_told_apart(all)) {
        for_each_shared_name(all, number);
    }
}

static int by_model_and_setup(const void *left, const void *right) {
    const struct curve *a = *(struct curve *const *)left;
    const struct curve *b = *(struct curve *const *)right;
    int order = order_texts(a->model, b->model);
    order = order ? order : ORDER(a->identity, b->identity);
    order = order ? order : a->is_named_by_others - b->is_named_by_others;
    return order ? order : curve_by_key(left, right);
}

/* Gives the names to the first curves that have none yet. */
static void hand_over(struct work *work, struct rivals *rivals) {
    for (struct setup *setup = rivals->items; setup < rivals->items + rivals->count; setup++) {
        name_shorten(&setup->name, LONGEST_NAME);
        if (!setup->curve->setup) {
            setup->curve->setup = arena_copy(&work->memory, setup->name.data);
        }
        text_free(&setup->name);
        text_free(&setup->piece);
    }
    map_free(&rivals->holders);
}

/* A model's only set-up is named by what varies among those of all models. */
void design_name_setups(struct work *work) {
    struct curve **curves = (struct curve **)work->curves.items;
    struct rivals all = {.items = mem_zeroed(work->curves.count, sizeof(struct setup))};
    pool_sort(&work->curves, by_model_and_setup);
    for (size_t i = 0; i < work->curves.count; i++) {
        if (!i || curves[i]->identity != curves[i - 1]->identity) {
            all.items[all.count++].curve = curves[i];
        }
    }
    bool any_alone = false;
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count &&
               text_equal(all.items[first].curve->model, all.items[end].curve->model)) {
            end++;
        }
        struct rivals rivals = {.items = all.items + first, .count = end - first};
        any_alone |= rivals.count == 1;
        if (rivals.count > 1) {
            name_rivals(&rivals);
            hand_over(work, &rivals);
        }
    }
    if (any_alone) {
        count_holders(&all);
        start_names(&all);
        fill_all_empty(&all);
        hand_over(work, &all);
    }
    for (size_t i = 1; i < work->curves.count; i++) {
        curves[i]->setup = curves[i]->setup ? curves[i]->setup : curves[i - 1]->setup;
    }
    free(all.items);
}
