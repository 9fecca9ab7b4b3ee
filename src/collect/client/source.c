#include "collect/client/source.h"

#include "base/mem.h"
#include "collect/client/image.h"
#include "collect/client/random.h"
#include "read/json.h"

#include <math.h>
#include <xxhash.h>

enum { SEEN_SLOTS = 1 << 20, SEEN_BYTES = 64, QUERY_WORDS = 8 };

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

size_t source_entries_each(const struct workload *workload) {
    return (size_t)workload->batch_size + workload_api(workload)->has_query;
}

static void add_filler(const struct source *source, struct conversation *conversation, uint64_t key,
                       size_t pieces, struct text *out) {
    filler_add(source->filler, key, pieces, out);
    conversation->least_tokens += (double)pieces * source->filler->tokens_per_piece;
}

/* Prefixes and a trace's blocks have keys of their own, far from those of the fresh prompts. */
static void add_shared(const struct source *source, struct conversation *conversation, double id,
                       size_t pieces, struct text *out) {
    uint64_t state = source->salt;
    add_filler(source, conversation, (random_next(&state) >> 1) + (uint64_t)(int64_t)id, pieces,
               out);
}

static void add_fresh(const struct source *source, struct conversation *conversation, size_t pieces,
                      struct text *out) {
    uint64_t state = source->salt ^ random_next(&conversation->random);
    add_filler(source, conversation,
               conversation->turn ? random_next(&state) : source->salt + conversation->number,
               pieces, out);
}

static size_t draw_pieces(const struct source *source, uint64_t *random) {
    double tokens = source->workload->isl + source->workload->stddev * random_normal(random);
    return source->pieces ? source->pieces : filler_prompt_pieces(source->filler, tokens);
}

static void add_random_prompt(struct source *source, struct conversation *conversation,
                              struct text *out) {
    const struct workload *workload = source->workload;
    if (!conversation->turn && workload->prefix_tokens > 0) {
        /* Each server meets every prefix, as it would behind a router that knows of none. */
        size_t group = conversation->number / source->servers % (size_t)workload->prefix_groups;
        add_shared(source, conversation, (double)group,
                   filler_pieces(source->filler, workload->prefix_tokens), out);
    }
    add_fresh(source, conversation,
              draw_pieces(source, conversation->turn ? &conversation->random : &source->lengths),
              out);
}

static void add_traced_prompt(const struct source *source, struct conversation *conversation,
                              const struct turn *turn, struct text *out) {
    size_t left = filler_prompt_pieces(source->filler, turn->input_tokens);
    size_t block = filler_pieces(source->filler, source->workload->trace_block_tokens);
    for (size_t i = 0; i < turn->blocks.count && left; i++) {
        size_t pieces = block < left ? block : left;
        add_shared(source, conversation, turn->blocks.items[i], pieces, out);
        left -= pieces;
    }
    add_fresh(source, conversation, left, out);
}

/* A chat's history is its messages without the brackets. Any other is plain text, or ids. */
static void add_to_history(const struct source *source, struct text *history, const char *role,
                           const char *text) {
    if (source->dialect->api == &api_chat) {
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
static double seen_bytes(const struct source *source, const struct conversation *conversation) {
    const struct text *prompt = &conversation->history;
    size_t shared = 0;
    XXH64_hash_t hash = conversation->round;
    for (size_t at = 0; source->seen && at + SEEN_BYTES <= prompt->length; at += SEEN_BYTES) {
        hash = XXH64(prompt->data + at, SEEN_BYTES, hash);
        uint32_t *slot = &source->seen[hash % SEEN_SLOTS];
        shared = *slot == (uint32_t)(hash >> 32) ? at + SEEN_BYTES : shared;
        *slot = (uint32_t)(hash >> 32);
    }
    return (double)shared;
}

/* Puts the turn's images after the text of its last message. */
static void add_images(const struct source *source, struct conversation *conversation) {
    struct text *history = &conversation->history;
    const char *own = history->data + conversation->turn_at;
    char *list = text_format("[%s]", own + (*own == ','));
    cJSON *messages = mem_check(cJSON_Parse(list)); /* it is what we wrote */
    cJSON *last = cJSON_GetArrayItem(messages, cJSON_GetArraySize(messages) - 1);
    const cJSON *content = json_get(last, "content");
    cJSON *parts = cJSON_IsArray(content) ? cJSON_Duplicate(content, true) : cJSON_CreateArray();
    if (json_string(content)) {
        cJSON *part = cJSON_CreateObject();
        cJSON_AddStringToObject(part, "type", "text");
        cJSON_AddStringToObject(part, "text", content->valuestring);
        cJSON_AddItemToArray(parts, part);
    }
    struct image_size size = {0};
    image_size_parse(source->workload->image_size, &size);
    for (size_t i = 0; i < (size_t)source->workload->images; i++) {
        struct text part = {0};
        text_add(&part, "{\"type\":\"image_url\",\"image_url\":{\"url\":\"");
        image_add_url(&part, size, source->salt ^ random_next(&conversation->random));
        text_add(&part, "\"}}");
        cJSON_AddItemToArray(parts, cJSON_CreateRaw(part.data));
        text_free(&part);
    }
    json_put(last, "content", parts);
    text_truncate(history, conversation->turn_at);
    for (const cJSON *message = messages->child; message; message = message->next) {
        text_add(history, history->length ? "," : "");
        json_write(history, message, 0);
    }
    cJSON_Delete(messages);
    free(list);
}

void source_pack(const struct source *source, struct conversation *conversation) {
    const struct api *api = source->dialect->api;
    struct text *body = &conversation->body;
    struct text *history = &conversation->history;
    if (source->workload->images > 0) {
        add_images(source, conversation);
    }
    body_open(body, source->dialect,
              (struct terms){.members = conversation->dialog ? conversation->dialog->members : NULL,
                             .output_tokens = conversation->wanted_tokens,
                             .cache_salt = source->salt + conversation->round,
                             .shares = conversation->shared_bytes > 0});
    conversation->prompt_at = body->length;
    size_t from = api->has_query ? conversation->turn_at : 0;
    if (api->has_query) {
        text_add(body, ",\"query\":");
        text_append(body, history->data, from++);
    }
    text_addf(body, ",\"%s\":", api->prompt_key);
    conversation->prompt_at = api->has_query ? conversation->prompt_at : body->length;
    if (api != &api_completions || conversation->as_ids) {
        text_add_char(body, '[');
        text_append(body, history->data + from, history->length - from);
        text_add_char(body, ']');
    } else {
        json_write_string(body, text_string(history));
    }
    text_add_char(body, '}');
    if (conversation->turn + 1 == conversation->turns) {
        text_free(history);
    }
}

static void compose(struct source *source, struct conversation *conversation) {
    const struct turn *turn =
        conversation->dialog ? &conversation->dialog->turns.items[conversation->turn] : NULL;
    struct text *history = &conversation->history;
    conversation->turn_at = history->length;
    struct text filler = {0};
    if (!turn) {
        add_random_prompt(source, conversation, &filler);
    } else if (turn->form == TURN_LENGTH) {
        add_traced_prompt(source, conversation, turn, &filler);
    } else {
        conversation->least_tokens += turn->words;
    }
    if (turn && (turn->form == TURN_MESSAGES || turn->form == TURN_IDS)) {
        text_join(history, ",", turn->text);
    } else {
        add_to_history(source, history, "user",
                       turn && turn->text ? turn->text : text_string(&filler));
    }
    text_free(&filler);
    conversation->as_ids =
        turn && turn->form != TURN_LENGTH ? turn->form == TURN_IDS : source->filler->as_ids;
    conversation->at = turn ? turn->at : NAN;
    conversation->delay = turn ? turn->delay : 0;
    conversation->wanted_tokens = wanted_tokens(source, conversation, turn);
    /* The server has seen, or written, all of the earlier turns. */
    conversation->shared_bytes =
        conversation->turn ? conversation->text_bytes : seen_bytes(source, conversation);
    conversation->text_bytes += (double)(history->length - conversation->turn_at);
}

/* A batch's history is its texts without the brackets, and a query is the first of them. */
static bool compose_batch(struct source *source, struct conversation *conversation,
                          struct error *error) {
    struct text *history = &conversation->history;
    size_t texts = source_entries_each(source->workload);
    for (size_t i = 0; i < texts; i++) {
        bool is_query = !i && source->dialect->api->has_query;
        struct text text = {0};
        if (source->cursor) {
            const struct dialog *dialog =
                dataset_next(source->cursor, &conversation->streamed, error);
            if (!dialog) {
                return false;
            }
            text_add(&text, dialog->turns.items[0].text);
            conversation->least_tokens += is_query ? 0 : dialog->turns.items[0].words;
        } else if (is_query) {
            filler_add(source->filler, source->salt + conversation->number * texts, QUERY_WORDS,
                       &text);
        } else {
            add_filler(source, conversation, source->salt + conversation->number * texts + i,
                       draw_pieces(source, &source->lengths), &text);
        }
        text_add(history, i ? "," : "");
        json_write_string(history, text_string(&text));
        conversation->turn_at = is_query ? history->length : conversation->turn_at;
        text_free(&text);
    }
    conversation->at = NAN;
    conversation->text_bytes = (double)history->length;
    return true;
}

static bool compose_first(struct source *source, struct conversation *conversation,
                          size_t most_turns, struct error *error) {
    if (!api_streams(source->dialect->api)) {
        return compose_batch(source, conversation, error);
    }
    if (source->cursor) {
        conversation->dialog = dataset_next(source->cursor, &conversation->streamed, error);
        if (!conversation->dialog) {
            return false;
        }
        conversation->turns = conversation->dialog->turns.count;
    }
    conversation->turns = conversation->turns < most_turns ? conversation->turns : most_turns;
    compose(source, conversation);
    return true;
}

struct conversation *source_begin(struct source *source, size_t most_turns, struct error *error) {
    struct conversation *conversation = mem_zeroed(1, sizeof *conversation);
    conversation->number = source->begun++;
    conversation->server = conversation->number % source->servers;
    uint64_t state = source->seed << 32 ^ conversation->number;
    conversation->random = random_next(&state);
    conversation->turns = (size_t)source->workload->turns;
    if (source->cursor) {
        size_t entry =
            source->first_prompt + conversation->number * source_entries_each(source->workload);
        conversation->round = entry / source->cursor->dataset->count;
    }
    if (!compose_first(source, conversation, most_turns, error)) {
        conversation_free(conversation);
        return NULL;
    }
    return conversation;
}

void source_continue(struct source *source, struct conversation *conversation) {
    size_t before = conversation->history.length;
    add_to_history(source, &conversation->history, "assistant", text_string(&conversation->answer));
    conversation->text_bytes += (double)(conversation->history.length - before);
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
