#include "collect/client/prompts.h"

#include "collect/client/random.h"
#include "read/json.h"

/* Vocabularies keep their special tokens at one end or the other, outside this span. */
enum { FIRST_ID = 1000, LAST_ID = 30000 };

/* Common enough to be one token in the usual vocabularies, and of one length, so that they also
 * cost the same in a vocabulary of letters. */
static const char words[] =
    "able also area army away baby back ball band bank base bear beat bill bird blue boat body "
    "book born both call camp card care case cash cell city club coal code cold come cook copy "
    "cost crew dark data date deal deep door down draw drop each earn east easy edge else even "
    "ever face fact fair fall farm fast feel file fill film find fine fire firm fish five flat "
    "flow food foot form four free from fuel full fund gain game gate gift give goal gold good "
    "grow hair half hall hand hard have head hear heat help here high hill hold home hope hour "
    "huge idea into iron item join jump just keep kind king know lake land last late lead left "
    "less life lift like line link list live load loan long look love made mail main make many "
    "mark meal mean meet mile milk mind moon more most move much must name near need news next "
    "nice nine note once only open over pack page pair park part pass past path pick plan play "
    "pool port post pull push race rain rate read real rest rich ride ring rise road rock role "
    "room rule safe salt same sand save seat seed sell send ship shop show side sign site size "
    "slow snow soft some song soon star step take talk team tell test than that time town tree";

void prompts_open(struct prompts *prompts, const struct workload *workload, const char *model,
                  size_t vocabulary) {
    *prompts = (struct prompts){.workload = workload,
                                .model = model,
                                .as_ids = vocabulary > 0,
                                .random = random_fresh_seed()};
    prompts->counter = random_next(&prompts->random) >> 1;
    size_t first = vocabulary / 2 < FIRST_ID ? vocabulary / 2 : FIRST_ID;
    for (size_t id = first; id < vocabulary && id < LAST_ID; id++) {
        strings_adopt(&prompts->pieces, text_format(",%zu", id));
    }
    for (size_t at = 0; !vocabulary && at < sizeof words; at += sizeof "word") {
        strings_adopt(&prompts->pieces, text_format(" %.4s", words + at));
    }
    prompts_ask_for(prompts, workload->osl);
}

void prompts_close(struct prompts *prompts) {
    strings_free(&prompts->pieces);
    text_free(&prompts->opening);
}

/* A null takes the member out. */
static void apply_extra_body(cJSON *body, const char *extra_body) {
    cJSON *extra = extra_body ? cJSON_Parse(extra_body) : NULL;
    const cJSON *member;
    cJSON_ArrayForEach (member, extra) {
        if (cJSON_IsNull(member)) {
            cJSON_DeleteItemFromObjectCaseSensitive(body, member->string);
        } else {
            json_put(body, member->string, cJSON_Duplicate(member, true));
        }
    }
    cJSON_Delete(extra);
}

void prompts_ask_for(struct prompts *prompts, double output_tokens) {
    cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "model", prompts->model);
    cJSON_AddNumberToObject(body, "max_tokens", output_tokens);
    cJSON_AddNumberToObject(body, "min_tokens", output_tokens);
    cJSON_AddTrueToObject(body, "ignore_eos");
    cJSON_AddNumberToObject(body, "temperature", 0);
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(body, "stream_options"), "include_usage");
    apply_extra_body(body, prompts->workload->extra_body);
    json_put(body, "stream", cJSON_CreateTrue());

    struct text *opening = &prompts->opening;
    text_truncate(opening, 0);
    json_write(opening, body, 0);
    text_truncate(opening, opening->length - 1); /* the object goes on */
    cJSON_Delete(body);
    if (text_equal(prompts->workload->endpoint, "chat")) {
        text_add(opening, ",\"messages\":[{\"role\":\"user\",\"content\":\"");
        prompts->closing = "\"}]}";
    } else {
        text_add(opening, prompts->as_ids ? ",\"prompt\":[" : ",\"prompt\":\"");
        prompts->closing = prompts->as_ids ? "]}" : "\"}";
    }
}

void prompts_next(struct prompts *prompts, size_t pieces, struct text *body) {
    text_truncate(body, 0);
    text_add(body, prompts->opening.data);
    size_t choices = prompts->pieces.count;
    uint64_t digits = prompts->counter++; /* lowest first, so that neighbours differ at once */
    for (size_t i = 0; i < pieces; i++, digits /= choices) {
        uint64_t pick = i < PROMPTS_COUNTING_PIECES ? digits : random_next(&prompts->random);
        text_add(body, prompts->pieces.items[pick % choices] + (i == 0));
    }
    text_add(body, prompts->closing);
}
