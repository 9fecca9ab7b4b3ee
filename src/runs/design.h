/* The design of an experiment: which of the things that vary among a study's runs are its set-ups,
 * its workloads, its loads, and mere repeats. */
#ifndef BENCHDB_RUNS_DESIGN_H
#define BENCHDB_RUNS_DESIGN_H

#include "model/run.h"

/* Starts as {0}. */
struct design {
    struct {
        struct named_curve {
            char key[KEY_TEXT_SIZE];
            char *model;    /* the same under each of its names; may be NULL */
            char *workload; /* NULL if nothing is known of it */
            char *setup;
            double input_length; /* tokens, as asked for or else measured; NaN if unknown */
            double output_length;
            double depth;
        } * items;
        size_t count;
        size_t capacity;
    } curves;
    struct {
        struct factor {
            char *study;
            char *name;
            const char *role;
            size_t levels;
            char *examples;
            const char *reason;
            const char *other_role; /* that it may have instead; NULL if there is no doubt */
        } * items;
        size_t count;
        size_t capacity;
    } factors;
    struct {
        struct study_summary {
            char *study;
            char *line;
        } * items;
        size_t count;
        size_t capacity;
    } summaries;
};

/* Sets the labels and the grouping of each run from the evidence of all, which it leaves as it is.
 * Neither their order nor an earlier call makes a difference. It replaces what `design` held, and
 * fails only if the owner's template can't name the set-ups. */
bool design_runs(struct run *const *runs, size_t count, struct design *design, struct error *error);

/* For a row of a home-made table, a hash of the table and of what the row says of its set-up; else
 * 0. */
uint64_t design_hash_row(const struct run *row);

void design_free(struct design *design);

#endif
