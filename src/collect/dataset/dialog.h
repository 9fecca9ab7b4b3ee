/* One entry of a prompt file or a trace: what the user says, turn by turn. */
#ifndef BENCHDB_COLLECT_DATASET_DIALOG_H
#define BENCHDB_COLLECT_DATASET_DIALOG_H

#include "collect/client/workload.h"

#include <cjson/cJSON.h>

enum turn_form {
    TURN_TEXT,     /* what the user says */
    TURN_MESSAGES, /* chat messages as JSON, without the brackets */
    TURN_IDS,      /* token ids, likewise */
    TURN_LENGTH,   /* no text, but a length */
};

struct turn {
    enum turn_form form;
    char *text;
    double words; /* or ids, of what the user says; no tokenizer makes fewer tokens of it */
    double input_tokens;
    struct number_list blocks; /* ids of the blocks that the input is made of */
    double output_tokens;      /* 0 if the file doesn't say */
    double at;                 /* seconds on the file's clock; NaN if it doesn't say */
    double delay;              /* seconds after the last reply */
};

/* Starts as {0}. It has no turns if the entry holds nothing to send. */
struct dialog {
    struct {
        struct turn *items;
        size_t count;
        size_t capacity;
    } turns;
    cJSON *members; /* further ones for each request, such as tools; may be NULL */
    char *session;  /* entries with the same one are one conversation; may be NULL */
    long line;
    size_t place; /* among the entries that are kept */
};

struct turn *dialog_add_turn(struct dialog *dialog, enum turn_form form, const char *text);

/* Drops the turns beyond `most`. */
void dialog_cut(struct dialog *dialog, size_t most);

/* Leaves it as {0}. */
void dialog_free(struct dialog *dialog);

/* From a JSON record in any known layout. No error quotes the record's text. */
bool dialog_from_record(struct dialog *dialog, const cJSON *record, const struct workload *workload,
                        struct error *error);

/* Seconds for each unit of a file's times, which is `usual` unless the user says. */
double dialog_time_unit(const struct workload *workload, double usual);

#endif
