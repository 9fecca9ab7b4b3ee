/* What a word of a name, or a setting's key, means by itself. Each is read once. Whether it keeps
 * runs apart is for the study's runs to show. */
#ifndef BENCHDB_RUNS_DESIGN_VOCABULARY_H
#define BENCHDB_RUNS_DESIGN_VOCABULARY_H

#include "runs/design/pool.h"

enum meaning {
    MEANS_SETUP = 1 << 0,       /* tp, fp8; also the number that it names */
    MEANS_LENGTH = 1 << 1,      /* may name a number of tokens */
    MEANS_COUNT = 1 << 2,       /* may name the number of requests */
    MEANS_REPEAT = 1 << 3,      /* as a setting's key */
    MEANS_NOTHING = 1 << 4,     /* results, summary */
    MEANS_BATCH = 1 << 5,       /* may name the batch size of an offline run */
    MEANS_LOAD = 1 << 6,        /* names a load */
    MEANS_SIZE_CLASS = 1 << 7,  /* short, long */
    MEANS_INDEX = 1 << 8,       /* as a setting's key: it numbers repeats, or set-ups */
    MEANS_MODEL = 1 << 9,       /* a family: qwen, llama3 */
    MEANS_MODEL_SIZE = 1 << 10, /* 70b, 8x7b */
    MEANS_MODEL_KIND = 1 << 11, /* chat, instruct */
    MEANS_PRECISION = 1 << 12,
    /* These describe the requests, and so are the workload, */
    MEANS_WORKLOAD = 1 << 13, /* always */
    MEANS_REQUEST = 1 << 14,  /* where they vary */
    MEANS_SIZE = 1 << 15,     /* where no lengths are known */
};

/* The meanings of a word or a key, in any letter case. */
unsigned meanings_of(const char *word, size_t length);

struct word_info {
    const char *text;
    uint64_t hash;
    uint64_t folded; /* the hash in any letter case */
    double number;   /* 32 in "32", "mns32" and "32u", and 1024 in "1k8k"; else NaN */
    double second;   /* 8192 in "1k8k", and 128 in "1024x128"; else NaN */
    bool in_thousands;
    bool is_bare;       /* only a number */
    bool is_id;         /* a hash, a UUID or a job's number */
    const char *stem;   /* of a word with a number, its letters; else "" */
    uint64_t shape;     /* the same for all ids, and for all numbers of one stem */
    const char *engine; /* that it names, as "sgl" does; else NULL */
    unsigned meanings;  /* of the word, or its stem */
};

/* A part of a path, or a setting's value. */
struct phrase {
    const char *text;
    uint64_t hash;
    uint64_t shape;   /* of its words' shapes */
    uint64_t outline; /* likewise, with all words that have no number alike */
    size_t count;
    struct phrase_word {
        const struct word_info *info;
        const char *gap; /* the separators before it */
        size_t gap_length;
    } * words;
};

/* Starts as {0}. */
struct vocabulary {
    struct pool words;
    struct pool phrases;
};

const struct phrase *vocabulary_phrase(struct vocabulary *vocabulary, const char *text,
                                       size_t length);
void vocabulary_free(struct vocabulary *vocabulary);

#endif
