#include "collect/client/source.h"

#include "base/mem.h"
#include "collect/client/random.h"
#include "read/json.h"

#include <math.h>
#include <xxhash.h>

enum { SEEN_SLOTS = 1 << 20, SEEN_BYTES = 64 };

void source_open(struct source *source) {
    const struct workload *workload = source->workload;
    source->lengths = ~source->seed; /* apart from the arrival times */
    if (source->cursor || workload->prefix_tokens > 0 || workload->turns > 1) {
        source->seen = mem_zeroed(SEEN_SLOTS, sizeof *source->seen);
    }
}

void source_close(struct source *source) {
    free(source->seen);
}

double source_mean_turns(const struct source *source) {
    const struct dataset *dataset = source->cursor ? source->cursor->dataset : NULL;
    return dataset ? (double)dataset->requests / (double)dataset->count : source->workload->turns;
}

/* Prefixes and a trace's blocks have keys of their own, far from those of the fresh prompts. */
static void add_shared(const struct source *source, double id, size_t pieces, struct text *out) {
    uint64_t state = source->salt;
    filler_add(source->filler, (random_next(&state) >> 1) + (uint64_t)(int64_t)id, pieces, out);
}

static void add_fresh(const struct source *source, struct conversation *conversation, size_t pieces,
                      struct text *out) {
    uint64_t state = source->salt ^ random_next(&conversation->random);
    filler_add(source->filler,
               conversation->turn ? random_next(&state) : source->salt + conversation->number,
               pieces, out);
}

static void add_random_prompt(struct source *source, struct conversation *conversation,
                              struct text *out) {
    const struct workload *workload = source->workload;
    if (!conversation->turn && workload->prefix_tokens > 0) {
        /* Each server meets every prefix, as it would behind a router that knows of none. */
        size_t group = conversation->number / source->servers % (size_t)workload->prefix_groups;
        add_shared(source, (double)group, filler_pieces(source->filler, workload->prefix_tokens),
                   out);
    }
    double draw = random_normal(conversation->turn ? &conversation->random : &source->lengths);
    size_t pieces = filler_prompt_pieces(source->filler, workload->isl + workload->stddev * draw);
    add_fresh(source, conversation, source->pieces ? source->pieces : pieces, out);
}

static void add_traced_prompt(const struct source *source, struct conversation *conversation,
                              const struct turn *turn, struct text *out) {
    size_t left = filler_prompt_pieces(source->filler, turn->input_tokens);
    size_t block = filler_pieces(source->filler, source->workload->trace_block_tokens);
    for (size_t i = 0; i < turn->blocks.count && left; i++) {
        size_t pieces = block < left ? block : left;
        add_shared(source, turn->blocks.items[i], pieces, out);
        left -= pieces;
    }
    add_fresh(source, conversation, left, out);
}

/* A chat's history is its messages without the brackets. Any other is plain text, or ids. */
static void add_to_history(const struct source *source, struct text *history, const char *role,
                           const char *text) {
    if (source->dialect->is_chat) {
        text_addf(history, "%s{\"role\":\"%s\",\"content\":", history->length ? "," : "", role);
        json_write_string(history, text);
        text_add_char(history, '}');
    } else {
        text_join(history, text_equal(role, "user") ? "\n" : "", text);
    }
}

static double wanted_tokens(const struct source *source, struct conversation *conversation,
                            const struct turn *turn) {
    const struct workload *workload = source->workload;
    bool own = source->cursor && turn && turn->output_tokens > 0 &&
               !dataset_has_one_osl(source->cursor->dataset);
    double tokens = own ? turn->output_tokens : workload->osl;
    return fmax(round(tokens + workload->osl_stddev * random_normal(&conversation->random)), 1);
}

/* Roughly: a slot may have been taken over since. */
static double seen_bytes(const struct source *source, const struct text *prompt) {
    size_t shared = 0;
    XXH64_hash_t hash = 0;
    for (size_t at = 0; source->seen && at + SEEN_BYTES <= prompt->length; at += SEEN_BYTES) {
        hash = XXH64(prompt->data + at, SEEN_BYTES, hash);
        uint32_t *slot = &source->seen[hash % SEEN_SLOTS];
        shared = *slot == (uint32_t)(hash >> 32) ? at + SEEN_BYTES : shared;
        *slot = (uint32_t)(hash >> 32);
    }
    return (double)shared;
}

static void write_body(const struct source *source, struct conversation *conversation,
                       bool as_ids) {
    struct text *body = &conversation->body;
    body_open(body, source->dialect, conversation->dialog ? conversation->dialog->members : NULL,
              conversation->wanted_tokens);
    text_add(body, source->dialect->is_chat ? ",\"messages\":" : ",\"prompt\":");
    conversation->prompt_at = body->length;
    if (source->dialect->is_chat || as_ids) {
        text_add_char(body, '[');
        text_append(body, conversation->history.data, conversation->history.length);
        text_add_char(body, ']');
    } else {
        json_write_string(body, text_string(&conversation->history));
    }
    text_add_char(body, '}');
}

static void compose(struct source *source, struct conversation *conversation) {
    const struct turn *turn =
        conversation->dialog ? &conversation->dialog->turns.items[conversation->turn] : NULL;
    struct text *history = &conversation->history;
    double known_bytes = (double)history->length; /* the server has seen, or written, all of it */
    struct text filler = {0};
    if (!turn) {
        add_random_prompt(source, conversation, &filler);
    } else if (turn->form == TURN_LENGTH) {
        add_traced_prompt(source, conversation, turn, &filler);
    }
    if (turn && (turn->form == TURN_MESSAGES || turn->form == TURN_IDS)) {
        text_join(history, ",", turn->text);
    } else {
        add_to_history(source, history, "user",
                       turn && turn->text ? turn->text : text_string(&filler));
    }
    conversation->at = turn ? turn->at : NAN;
    conversation->delay = turn ? turn->delay : 0;
    conversation->wanted_tokens = wanted_tokens(source, conversation, turn);
    conversation->shared_bytes = conversation->turn ? known_bytes : seen_bytes(source, history);
    write_body(source, conversation,
               turn && turn->form != TURN_LENGTH ? turn->form == TURN_IDS : source->filler->as_ids);
    text_free(&filler);
    if (conversation->turn + 1 == conversation->turns) {
        text_free(history);
    }
}

struct conversation *source_begin(struct source *source, size_t most_turns, struct error *error) {
    struct conversation *conversation = mem_zeroed(1, sizeof *conversation);
    conversation->number = source->begun++;
    conversation->server = conversation->number % source->servers;
    uint64_t state = source->seed << 32 ^ conversation->number;
    conversation->random = random_next(&state);
    conversation->turns = (size_t)source->workload->turns;
    if (source->cursor) {
        conversation->dialog = dataset_next(source->cursor, &conversation->streamed, error);
        if (!conversation->dialog) {
            conversation_free(conversation);
            return NULL;
        }
        conversation->turns = conversation->dialog->turns.count;
    }
    conversation->turns = conversation->turns < most_turns ? conversation->turns : most_turns;
    compose(source, conversation);
    return conversation;
}

void source_continue(struct source *source, struct conversation *conversation) {
    add_to_history(source, &conversation->history, "assistant", text_string(&conversation->answer));
    text_truncate(&conversation->answer, 0);
    conversation->turn++;
    compose(source, conversation);
}

void conversation_free(struct conversation *conversation) {
    text_free(&conversation->body);
    text_free(&conversation->answer);
    text_free(&conversation->history);
    dialog_free(&conversation->streamed);
    free(conversation);
}
