/* How a column looks to people: its heading, its unit, its rounding, and how much it matters. */
#ifndef BENCHDB_REPORT_TEXT_DISPLAY_H
#define BENCHDB_REPORT_TEXT_DISPLAY_H

#include "model/columns.h"
#include "model/spell.h"

/* The columns of `points` that a spreadsheet begins with. */
#define DISPLAY_LEADING                                                                                 \
    "model,setup,workload,x_name,x,n,output_throughput,output_tput_per_cluster_gpu,request_throughput," \
    "total_throughput,median_ttft_ms,p99_ttft_ms,median_tpot_ms,p99_tpot_ms,median_e2e_ms,p99_e2e_ms,"  \
    "failed,warnings,input_length,output_length,depth"

enum display_role {
    DISPLAY_HIDDEN, /* ids, and ranges that another column sums up */
    DISPLAY_LABEL,  /* says which curve a row is of */
    DISPLAY_FIGURE,
};

struct display {
    enum display_role role;
    enum rounding rounding;
    const char *heading; /* '\n' separates its lines; NULL if the name's own words will do */
    const char *unit;    /* "" if it has none */
    size_t rank;         /* among figures: the lower, the further left and the longer it stays */
    const bool *starred; /* for each row, whether its cell is marked; NULL for none */
    bool stays;          /* a label that keeps its column even where all rows share it */
    bool prose;          /* long text, which may be wrapped */
};

struct display display_of(const char *name);

/* A column's name in words: "TTFT p99". The caller frees it. */
char *display_words(const char *name);

/* A column's name for an axis or a title: "TTFT p99 (ms)". The caller frees it. */
char *display_axis(const char *name);

/* The model and workload of a row of sql/queries/named_points.sql, in words. */
void display_workload(struct text *out, const struct rows *points, size_t row);

/* Makes `out`, which starts empty, the string such that it can't move the cursor or break a layout.
 */
void display_printable(struct text *out, const char *string);

/* Terminal cells that the text takes. */
size_t display_width(const char *string);

/* The length of the longest start of `string` that fits; it ends after a word if one fits. */
size_t display_fit(const char *string, size_t width);

#endif
