#include "collect/dataset/dialog.h"

#include "base/mem.h"
#include "read/json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Of English, for a file that has a reply's text but not its length. */
enum { BYTES_PER_TOKEN = 4 };

/* Of a request in a file, these say what is sent or how; the client writes its own. */
static const char own_members[] = "model messages prompt stream stream_options max_tokens "
                                  "max_completion_tokens min_tokens";
/* These belong to the file, and to no request. */
static const char bookkeeping[] =
    "id custom_id type timestamp delay session_id output_length output_tokens hash_ids";
static const char request_members[] =
    "tools tool_choice parallel_tool_calls response_format temperature top_p top_k min_p seed stop "
    "frequency_penalty presence_penalty repetition_penalty reasoning_effort chat_template_kwargs "
    "logprobs top_logprobs logit_bias ignore_eos";

static double count_words(const char *text) {
    double words = 0;
    for (const char *at = text; at && *at; at++) {
        words += !isspace((unsigned char)*at) && (at == text || isspace((unsigned char)at[-1]));
    }
    return words;
}

/* A template may drop what the assistant said, such as its reasoning. */
static double count_message_words(const cJSON *messages) {
    double words = 0;
    for (const cJSON *message = messages->child; message; message = message->next) {
        const cJSON *content = json_get(message, "content");
        if (!content || text_equal(json_string(json_get(message, "role")), "assistant")) {
            continue;
        }
        words += count_words(json_string(content));
        for (const cJSON *part = content->child; part; part = part->next) {
            words += count_words(json_string(json_get(part, "text")));
        }
    }
    return words;
}

static double tokens_of_reply(const cJSON *text) {
    return json_string(text) ? ceil((double)strlen(text->valuestring) / BYTES_PER_TOKEN) : 0;
}

struct turn *dialog_add_turn(struct dialog *dialog, enum turn_form form, const char *text) {
    /* No room to spare: a trace has a million of these. */
    dialog->turns.capacity = ++dialog->turns.count;
    dialog->turns.items = mem_resize(dialog->turns.items, dialog->turns.count, sizeof(struct turn));
    struct turn *turn = &dialog->turns.items[dialog->turns.count - 1];
    *turn = (struct turn){.form = form, .text = mem_strdup(text), .at = NAN};
    turn->words = form == TURN_TEXT ? count_words(text) : 0;
    return turn;
}

void dialog_cut(struct dialog *dialog, size_t most) {
    while (dialog->turns.count > most) {
        struct turn *turn = &dialog->turns.items[--dialog->turns.count];
        free(turn->text);
        free(turn->blocks.items);
    }
}

void dialog_free(struct dialog *dialog) {
    dialog_cut(dialog, 0);
    free(dialog->turns.items);
    cJSON_Delete(dialog->members);
    free(dialog->session);
    *dialog = (struct dialog){0};
}

double dialog_time_unit(const struct workload *workload, double usual) {
    const char *unit = workload->trace_time_unit;
    return !unit ? usual : text_equal(unit, "ms") ? 0.001 : 1;
}

struct parse {
    struct dialog *dialog;
    const struct workload *workload;
    struct error *error;
    const cJSON *record; /* the entry, or the part of it, that is being read */
};

static bool is_chat(const struct parse *parse) {
    return workload_api(parse->workload) == &api_chat;
}

/* Leaves `number` alone if the record lacks it. */
static bool take_number(const struct parse *parse, const cJSON *node, const struct range *range,
                        double *number) {
    *number = node ? json_number(node) : *number;
    return !node || range_holds(range, *number) ||
           FAIL(parse->error, "\"%s\" must be a %snumber from %.10g to %.10g", node->string,
                range->whole ? "whole " : "", range->least, range->most);
}

static void add_array(struct dialog *dialog, enum turn_form form, const cJSON *array) {
    struct text json = {0};
    json_write(&json, array, 0);
    text_truncate(&json, json.length - 1);
    dialog_add_turn(dialog, form, json.data + 1)->words =
        form == TURN_IDS ? cJSON_GetArraySize(array) : count_message_words(array);
    text_free(&json);
}

static bool read_text(const struct parse *parse, const cJSON *node) {
    const cJSON *first = cJSON_IsArray(node) ? node->child : NULL;
    const cJSON *text = first && !first->next && cJSON_IsString(first) ? first : node;
    if (json_string(text)) {
        dialog_add_turn(parse->dialog, TURN_TEXT, text->valuestring);
        return true;
    }
    const cJSON *id = first;
    while (id && cJSON_IsNumber(id) && range_holds(&range_of_counts, id->valuedouble)) {
        id = id->next;
    }
    if (!first || id) {
        return FAIL(parse->error, "a prompt must be one text that isn't empty, or token ids");
    }
    add_array(parse->dialog, TURN_IDS, node);
    return !is_chat(parse) || FAIL(parse->error, "token ids need --endpoint completions");
}

/* aiperf's: strings, or objects with a list of them. They are one message. */
static bool read_texts(const struct parse *parse, const cJSON *list) {
    struct text joined = {0};
    bool ok = cJSON_IsArray(list) && list->child;
    for (const cJSON *item = ok ? list->child : NULL; ok && item; item = item->next) {
        const cJSON *contents = json_get(item, "contents");
        for (const cJSON *part = contents ? contents->child : item; ok && part;
             part = contents ? part->next : NULL) {
            ok = json_string(part) != NULL;
            text_join(&joined, " ", ok ? part->valuestring : "");
        }
    }
    dialog_add_turn(parse->dialog, TURN_TEXT, text_string(&joined));
    ok = ok && joined.length;
    text_free(&joined);
    return ok || FAIL(parse->error, "\"texts\" must be a list of texts");
}

static bool add_messages(const struct parse *parse, const cJSON *messages) {
    const cJSON *first = messages->child;
    const char *text = json_string(json_get(first, "content"));
    if (text && !first->next && text_equal(json_string(json_get(first, "role")), "user")) {
        dialog_add_turn(parse->dialog, TURN_TEXT, text);
        return true;
    }
    add_array(parse->dialog, TURN_MESSAGES, messages);
    return is_chat(parse) ||
           FAIL(parse->error, "more than one plain message needs --endpoint chat");
}

static const char *role_of(const cJSON *message, size_t position) {
    const char *role = json_string(json_at(message, "role|from"));
    if (!role) {
        return position % 2 ? "assistant" : "user";
    }
    return text_in(role, "human user")         ? "user"
           : text_in(role, "system developer") ? "system"
                                               : "assistant";
}

/* The user's messages are the turns. The file's replies only say how long the server's are. */
static bool read_exchanges(const struct parse *parse, const cJSON *messages) {
    struct dialog *dialog = parse->dialog;
    cJSON *pending = cJSON_CreateArray();
    bool ok = cJSON_IsArray(messages) ||
              FAIL(parse->error, "\"%s\" must be a list of messages", messages->string);
    size_t position = 0;
    for (const cJSON *item = messages->child; ok && item; item = item->next) {
        const char *role = role_of(item, position++);
        const cJSON *content = json_at(item, "value|content");
        bool is_user = text_equal(role, "user");
        if (text_equal(role, "assistant")) {
            struct turn *last =
                dialog->turns.count ? &dialog->turns.items[dialog->turns.count - 1] : NULL;
            if (last && last->output_tokens == 0) {
                last->output_tokens = tokens_of_reply(content);
            }
        } else if (!content) {
            ok = FAIL(parse->error, "a message has no \"value\" or \"content\"");
        } else if (is_user && (double)dialog->turns.count == parse->workload->turns) {
            break;
        } else if ((json_string(content) || content->child) && (is_user || is_chat(parse))) {
            cJSON *message = cJSON_CreateObject();
            cJSON_AddStringToObject(message, "role", role);
            json_put(message, "content", cJSON_Duplicate(content, true));
            cJSON_AddItemToArray(pending, message);
            if (is_user) {
                ok = add_messages(parse, pending);
                cJSON_Delete(pending);
                pending = cJSON_CreateArray();
            }
        }
    }
    cJSON_Delete(pending);
    return ok;
}

/* A finished conversation is sent without its last answer, which gives the reply's length. */
static bool add_unanswered(const struct parse *parse, const cJSON *messages) {
    bool is_prefill = json_flag(json_get(parse->dialog->members, "continue_final_message")) == 1;
    cJSON *open = cJSON_Duplicate(messages, true);
    double answer_tokens = 0;
    while (open->child && !is_prefill &&
           text_equal(json_string(json_get(open->child->prev, "role")), "assistant")) {
        answer_tokens += tokens_of_reply(json_get(open->child->prev, "content"));
        cJSON_Delete(cJSON_DetachItemViaPointer(open, open->child->prev));
    }
    bool ok = !open->child || add_messages(parse, open);
    if (open->child) {
        parse->dialog->turns.items[parse->dialog->turns.count - 1].output_tokens = answer_tokens;
    }
    cJSON_Delete(open);
    return ok;
}

static bool read_messages(const struct parse *parse, const cJSON *messages) {
    bool ok = cJSON_IsArray(messages) && messages->child;
    for (const cJSON *item = messages->child; ok && item; item = item->next) {
        ok = json_string(json_get(item, "role")) != NULL;
    }
    if (!ok) {
        return FAIL(parse->error, "\"messages\" must be a list of objects that each have a role");
    }
    return parse->workload->turns > 1 ? read_exchanges(parse, messages)
                                      : add_unanswered(parse, messages);
}

static bool read_length(const struct parse *parse, const cJSON *node) {
    struct turn *turn = dialog_add_turn(parse->dialog, TURN_LENGTH, NULL);
    return take_number(parse, node, &range_of_lengths, &turn->input_tokens);
}

static bool read_blocks(const struct parse *parse, const cJSON *ids, struct turn *turn) {
    static const struct range range_of_ids = {-9e18, 9e18, true};
    bool ok = cJSON_IsArray(ids);
    for (const cJSON *id = ids->child; ok && id; id = id->next) {
        *LIST_PUSH(&turn->blocks) = json_number(id);
        ok = range_holds(&range_of_ids, json_number(id));
    }
    double block = parse->workload->trace_block_tokens;
    double blocks = (double)turn->blocks.count;
    return (ok || FAIL(parse->error, "\"hash_ids\" must be a list of whole numbers")) &&
           (blocks == 0 || fabs(blocks - turn->input_tokens / block) < 1 ||
            FAIL(parse->error,
                 "%.0f hash_ids don't fit %.0f tokens in blocks of %.0f; give the size with "
                 "--trace-block-tokens",
                 blocks, turn->input_tokens, block));
}

static bool read_entry(const struct parse *parse, const cJSON *record);

/* Spec-Bench's are texts, and aiperf's are objects. */
static bool read_turns(const struct parse *parse, const cJSON *turns) {
    bool ok = (cJSON_IsArray(turns) && turns->child) ||
              FAIL(parse->error, "\"turns\" must be a list that isn't empty");
    for (const cJSON *item = turns->child; ok && item; item = item->next) {
        ok = read_entry(parse, item);
    }
    return ok;
}

static void keep_members(const struct parse *parse, const cJSON *request, bool is_whole_body) {
    for (const cJSON *item = request->child; item; item = item->next) {
        if (is_whole_body
                ? !text_in(item->string, own_members) && !text_in(item->string, bookkeeping)
                : text_in(item->string, request_members)) {
            cJSON **members = &parse->dialog->members;
            *members = *members ? *members : cJSON_CreateObject();
            json_put(*members, item->string, cJSON_Duplicate(item, true));
        }
    }
}

static bool read_body(const struct parse *parse, const cJSON *body) {
    if (!cJSON_IsObject(body)) {
        return FAIL(parse->error, "\"body\" must be a request");
    }
    keep_members(parse, body, true);
    return read_entry(parse, body);
}

/* Whatever a field may hold: a text, token ids, messages, or a text for each turn. */
static bool read_prompt(const struct parse *parse, const cJSON *node) {
    const cJSON *first = cJSON_IsArray(node) ? node->child : NULL;
    return json_get(first, "role")                                   ? read_messages(parse, node)
           : json_get(first, "from")                                 ? read_exchanges(parse, node)
           : parse->workload->prompt_column && cJSON_IsString(first) ? read_turns(parse, node)
                                                                     : read_text(parse, node);
}

/* Alpaca's: the `input`, if any, is what the instruction is about. */
static bool read_instruction(const struct parse *parse, const cJSON *node) {
    if (!json_string(node)) {
        return read_text(parse, node);
    }
    const char *input = json_string(json_get(parse->record, "input"));
    char *text = text_format("%s%s%s", node->valuestring, input ? "\n\n" : "", input ? input : "");
    dialog_add_turn(parse->dialog, TURN_TEXT, text)->output_tokens =
        tokens_of_reply(json_get(parse->record, "output"));
    free(text);
    return true;
}

/* The first of these keys that a record has decides its layout. */
static const struct layout {
    const char *key;
    bool (*read)(const struct parse *parse, const cJSON *node);
} layouts[] = {
    {"conversations", read_exchanges},
    {"conversation", read_exchanges},
    {"body", read_body},
    {"messages", read_messages},
    {"prompt", read_prompt},
    {"instruction", read_instruction},
    {"turns", read_turns},
    {"text_input", read_text},
    {"text", read_text},
    {"texts", read_texts},
    {"input_length", read_length},
};

/* What any layout may say about its first turn. */
static bool read_details(const struct parse *parse, const cJSON *record, struct turn *turn) {
    static const struct range range_of_times = {0, 1e15, false};
    const cJSON *tokens =
        json_at(record, "output_length|output_tokens|max_completion_tokens|max_tokens");
    const cJSON *ids = turn->form == TURN_LENGTH ? json_get(record, "hash_ids") : NULL;
    const cJSON *time = parse->workload->trace ? json_get(record, "timestamp") : NULL;
    double unit = dialog_time_unit(parse->workload, 0.001);
    double at = turn->at / unit;
    double delay = turn->delay / unit;
    bool ok = take_number(parse, tokens, &range_of_lengths, &turn->output_tokens) &&
              take_number(parse, time, &range_of_times, &at) &&
              take_number(parse, json_get(record, "delay"), &range_of_times, &delay) &&
              (!ids || read_blocks(parse, ids, turn));
    turn->at = at * unit;
    turn->delay = delay * unit;
    return ok;
}

/* Names the entry's fields, which tell nothing of what they hold. */
static bool refuse_entry(const struct parse *parse, const cJSON *record, const char *lack) {
    struct text names = {0};
    for (const cJSON *item = cJSON_IsObject(record) ? record->child : NULL; item;
         item = item->next) {
        text_join(&names, ", ", item->string);
    }
    error_set(parse->error, 0, "the entry has no %s; --prompt-column names the field to send%s%s",
              lack, names.length ? ", of " : "", text_string(&names));
    text_free(&names);
    return false;
}

static bool read_field(const struct parse *outer, const cJSON *record, const cJSON *node,
                       bool (*read)(const struct parse *parse, const cJSON *node)) {
    struct parse parse = *outer;
    parse.record = record;
    keep_members(&parse, record, false);
    struct dialog *dialog = parse.dialog;
    size_t first = dialog->turns.count;
    return read(&parse, node) && (dialog->turns.count == first ||
                                  read_details(&parse, record, &dialog->turns.items[first]));
}

static bool read_entry(const struct parse *parse, const cJSON *record) {
    if (cJSON_IsString(record)) {
        return read_text(parse, record);
    }
    const struct layout *layout = layouts;
    while (layout < layouts + COUNT(layouts) && !json_get(record, layout->key)) {
        layout++;
    }
    if (layout == layouts + COUNT(layouts) || !cJSON_IsObject(record)) {
        return refuse_entry(parse, record,
                            "prompt: none of \"prompt\", \"messages\", \"conversations\", "
                            "\"instruction\", \"text\", \"turns\" or \"input_length\"");
    }
    const cJSON *media = json_at(record, "image|images|audio|audios|video|videos");
    if (media && (media->child || json_string(media))) {
        return FAIL(parse->error, "\"%s\" can't be sent; give it as a content part of \"messages\"",
                    media->string);
    }
    return read_field(parse, record, json_get(record, layout->key), layout->read);
}

/* The name may be a path, such as data.question. A field that is empty holds nothing to send. */
static bool read_named_field(const struct parse *parse, const cJSON *record, const char *name) {
    char *path = mem_strndup(name, strlen(name));
    for (char *dot; (dot = strchr(path, '.'));) {
        *dot = '/';
    }
    const cJSON *node = json_has(record, name) ? json_get(record, name) : json_at(record, path);
    free(path);
    if (!node && !json_has(record, name)) {
        char *lack = text_format("\"%s\"", name);
        refuse_entry(parse, record, lack);
        free(lack);
        return false;
    }
    return !node || (cJSON_IsString(node) && !json_string(node)) ||
           read_field(parse, record, node, read_prompt);
}

bool dialog_from_record(struct dialog *dialog, const cJSON *record, const struct workload *workload,
                        struct error *error) {
    const cJSON *session = json_get(record, "session_id");
    if (session) {
        struct text name = {0};
        json_write(&name, session, 0);
        dialog->session = text_take(&name);
    }
    struct parse parse = {dialog, workload, error, record};
    bool ok = workload->prompt_column ? read_named_field(&parse, record, workload->prompt_column)
                                      : read_entry(&parse, record);
    bool is_one_text =
        dialog->turns.count == 1 && dialog->turns.items[0].form == TURN_TEXT && !session;
    return ok && (api_streams(workload_api(workload)) || is_one_text || !dialog->turns.count ||
                  FAIL(error, "for %s, each entry must be one text", workload->endpoint));
}
