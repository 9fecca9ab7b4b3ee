/* The formulas that several tools' figures go through. Unknown numbers are NaN. */
#ifndef BENCHDB_MODEL_FORMULAS_H
#define BENCHDB_MODEL_FORMULAS_H

#include <math.h>
#include <stdbool.h>

/* TPOT: the time from the first token to the last, shared among the tokens after the first. */
static inline double formula_tpot(double decoding, double output_tokens) {
    return output_tokens > 1 ? decoding / (output_tokens - 1) : NAN;
}

/* The GPUs of one server. An unknown `pp` or `dp` counts as 1. With data-parallel attention, the
 * data-parallel ranks lie inside the tensor-parallel ones, and take no more GPUs. */
static inline double formula_gpus(double tp, double pp, double dp, bool dp_attention) {
    return tp * fmax(pp, 1) * (dp_attention ? 1 : fmax(dp, 1));
}

#endif
