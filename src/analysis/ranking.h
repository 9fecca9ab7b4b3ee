/* The one ranking. sql/internal/entries.sql and ranking.sql work it out; this reads it, and puts
 * its parts in words. */
#ifndef BENCHDB_ANALYSIS_RANKING_H
#define BENCHDB_ANALYSIS_RANKING_H

#include "store/query/figures.h"

/* The view that `rows` come from, how they are sorted, and the columns that users get. */
#define RANKING_VIEW "benchdb_ranking"
#define RANKING_ORDER "model,workload,kind,rank,rank_without_slo,-high,setup"
#define RANKING_COLUMNS                                                                            \
    "model,workload,setup,series_id,config,hardware,gpus,rank,tied,x,request_throughput,"          \
    "output_throughput,output_tput_per_cluster_gpu,basis,warnings,usd_per_m_output_tokens,"        \
    "replicas,gpus_needed,usd_per_hour,x_name,verdict,unsure_x,failing_limit,figure,score,"        \
    "proven_x,estimated_x,estimated_score,rank_without_slo,kind"

struct ranking {
    const struct rows *rows;
    const struct rows *slo; /* its first row has the columns of that table */
    struct question question;
};

/* Reads both, after store_ask_ranking(). The caller frees them either way. */
bool ranking_read(struct store *store, struct rows *rows, struct rows *slo, struct error *error);

/* The curves of one model, workload and kind of run are a contest. Returns the end of the one that
 * starts at row `first`. */
size_t ranking_contest_end(const struct rows *rows, size_t first);

/* Whether the row stands at a load that meets the SLO, or likely does. */
bool ranking_meets(const struct rows *rows, size_t row);
bool ranking_is_by_cost(const struct ranking *ranking);

/* A few words on a row that is tied, borderline, likely or without a rank; NULL for any other. The
 * caller frees them. */
char *ranking_remark(const struct ranking *ranking, size_t row);

/* What a row that meets the SLO lacks for a rank: "GPU count", say. */
const char *ranking_lack(const struct rows *rows, size_t row);

/* "an unnamed set-up" if it has no name. */
const char *ranking_setup(const struct rows *rows, size_t row);

/* A column that holds the row's figure, in words: "2,944 output tokens/s per GPU". */
void ranking_add_score(struct text *out, const struct rows *rows, size_t row, const char *column);

/* A figure between two texts. */
void ranking_add_number(struct text *out, const char *before, double value, const char *after);

/* " at concurrency 64"; nothing for a run without a load. */
void ranking_add_load(struct text *out, const struct rows *rows, size_t row, const char *column);

/* How many times as good the first row is as the second in that column; NaN if a ratio means
 * nothing. */
double ranking_lead(const struct rows *rows, size_t row, size_t other, const char *column);

/* "90% of requests succeed with TTFT under 500 ms and TPOT under 50 ms" */
void ranking_describe_slo(struct text *out, const struct rows *slo);

/* Adds "The SLO: ...", unless it applies to no row. */
void ranking_tell_slo(struct text *out, const struct ranking *ranking);

/* "TTFT" for "ttft"; NULL for a code that is no latency. */
const char *ranking_latency_name(const char *code);

/* "TTFT or TPOT" for "ttft,tpot". */
void ranking_add_latencies(struct text *out, const char *codes);

/* A sentence on what to do where nothing in a file bears on those limits. */
void ranking_add_waiver(struct text *out, const char *codes);

#endif
