/* The one ranking. sql/internal/ranking.sql works it out; this says what it comes to, in words. */
#ifndef BENCHDB_ANALYSIS_RANKING_H
#define BENCHDB_ANALYSIS_RANKING_H

#include "model/rows.h"

/* The view that `rows` come from, how they are sorted, and the columns that users get. */
#define RANKING_VIEW "benchdb_ranking"
#define RANKING_ORDER "model,workload,rank,-high,setup"
#define RANKING_COLUMNS                                                                            \
    "model,workload,setup,series_id,config,hardware,gpus,rank,tied,x,request_throughput,"          \
    "output_throughput,output_tput_per_cluster_gpu,basis,warnings,usd_per_m_output_tokens,"        \
    "replicas,gpus_needed,usd_per_hour,x_name,verdict,unsure_x,failing_limit"

struct ranking {
    const struct rows *rows;
    const struct rows *slo; /* its first row has the columns of that table */
    bool by_cost;
    double demand_rps; /* NaN for none */
};

/* The curves of one model and workload are a contest. Returns the end of the one that starts at
 * row `first`. */
size_t ranking_contest_end(const struct rows *rows, size_t first);

/* Names the winner and its margin, or else what broke and how near the closest came; then what is
 * uncertain. The text stands by itself. The caller frees it. */
char *ranking_tell(const struct ranking *ranking, size_t first, size_t end);

/* A few words on a row that is tied, borderline or without a rank; NULL for any other. The caller
 * frees them. */
char *ranking_remark(const struct ranking *ranking, size_t row);

/* "90% of requests succeed with TTFT under 500 ms and TPOT under 50 ms" */
void ranking_describe_slo(struct text *out, const struct rows *slo);

#endif
