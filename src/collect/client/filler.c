#include "collect/client/filler.h"

#include "collect/client/random.h"

#include <math.h>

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

void filler_open(struct filler *filler, size_t vocabulary) {
    *filler =
        (struct filler){.vocabulary = vocabulary, .as_ids = vocabulary > 0, .tokens_per_piece = 1};
    size_t first = vocabulary / 2 < FIRST_ID ? vocabulary / 2 : FIRST_ID;
    for (size_t id = first; id < vocabulary && id < LAST_ID; id++) {
        strings_adopt(&filler->pieces, text_format(",%zu", id));
    }
    for (size_t at = 0; !vocabulary && at < sizeof words; at += sizeof "word") {
        strings_adopt(&filler->pieces, text_format(" %.4s", words + at));
    }
}

void filler_close(struct filler *filler) {
    strings_free(&filler->pieces);
}

size_t filler_pieces(const struct filler *filler, double tokens) {
    return (size_t)fmax(round(tokens / filler->tokens_per_piece), 1);
}

size_t filler_prompt_pieces(const struct filler *filler, double tokens) {
    size_t pieces = filler_pieces(filler, tokens - filler->fixed_tokens);
    return filler->as_ids || pieces > FILLER_COUNTING_PIECES ? pieces : FILLER_COUNTING_PIECES;
}

void filler_add(const struct filler *filler, uint64_t key, size_t pieces, struct text *out) {
    size_t choices = filler->pieces.count;
    uint64_t digits = key; /* lowest first, so that neighbours differ at once */
    uint64_t random = random_next(&key);
    for (size_t i = 0; i < pieces; i++, digits /= choices) {
        uint64_t pick = i < FILLER_COUNTING_PIECES ? digits : random_next(&random);
        text_add(out, filler->pieces.items[pick % choices] + !out->length);
    }
}
