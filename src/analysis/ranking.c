#include "analysis/ranking.h"

#include "base/mem.h"
#include "model/columns.h"
#include "model/kinds.h"
#include "model/spell.h"
#include "store/query/shares.h"

#include <math.h>

static const struct {
    const char *code; /* as in failing_limit */
    const char *name;
    const char *column;
} limits[] = {{"ttft", "TTFT", "ttft_ms"}, {"tpot", "TPOT", "tpot_ms"}, {"e2e", "e2e", "e2e_ms"}};

/* What stands before and after a figure in a sentence. Any other is called by its heading or name.
 */
static const struct {
    const char *figure;
    const char *before;
    const char *after;
} phrases[] = {
    {"output_tput_per_cluster_gpu", "", " output tokens/s per GPU"},
    {"output_throughput", "", " output tokens/s"},
    {"tput_per_gpu", "", " total tokens/s per GPU"},
    {"total_throughput", "", " total tokens/s"},
    {"request_throughput", "", " requests/s"},
    {"goodput_rps", "", " good requests/s"},
    {"median_intvty", "", " tokens/s per user"},
    {"mean_intvty", "", " tokens/s per user"},
    {COST_FIGURE, "$", " a million output tokens"},
};

bool ranking_read(struct store *store, struct rows *rows, struct rows *slo, struct error *error) {
    store_share_ranking(store);
    return store_read(
               store,
               &(struct view_request){
                   .name = RANKING_VIEW, .whole = true, .for_people = true, .sort = RANKING_ORDER},
               rows, error) &&
           store_read(store, &(struct view_request){.name = "slo", .whole = true}, slo, error);
}

size_t ranking_contest_end(const struct rows *rows, size_t first) {
    const size_t keys[] = {rows_find(rows, "model"), rows_find(rows, "workload"),
                           rows_find(rows, "kind")};
    size_t end = first + 1;
    for (; end < rows_count(rows); end++) {
        for (size_t i = 0; i < COUNT(keys); i++) {
            if (!cell_equal(rows_at(rows, first, keys[i]), rows_at(rows, end, keys[i]))) {
                return end;
            }
        }
    }
    return end;
}

bool ranking_meets(const struct rows *rows, size_t row) {
    return text_in(rows_text(rows, row, "verdict"), "meets borderline likely");
}

bool ranking_is_by_cost(const struct ranking *ranking) {
    return text_equal(ranking->question.figure, COST_FIGURE);
}

const char *ranking_setup(const struct rows *rows, size_t row) {
    return rows_text(rows, row, "setup") ? rows_text(rows, row, "setup") : "an unnamed set-up";
}

void ranking_add_score(struct text *out, const struct rows *rows, size_t row, const char *column) {
    const char *figure = rows_text(rows, row, "figure");
    double score = rows_number(rows, row, column);
    for (size_t i = 0; i < COUNT(phrases); i++) {
        if (text_equal(phrases[i].figure, figure)) {
            text_add(out, phrases[i].before);
            spell_number(out, score, *phrases[i].before ? 2 : spell_decimals(score));
            text_add(out, phrases[i].after);
            return;
        }
    }
    const struct column_info *info = figure ? column_named(figure) : NULL;
    bool is_latency = info && info->role & IS_LATENCY;
    size_t start = out->length;
    text_addf(out, "%s ", is_latency ? info->heading : figure ? figure : "");
    for (char *at = out->data + start; is_latency && (at = strchr(at, '\n'));) {
        *at = ' ';
    }
    spell_figure(out, score);
    text_add(out, is_latency ? " ms" : "");
}

void ranking_add_number(struct text *out, const char *before, double value, const char *after) {
    text_add(out, before);
    spell_figure(out, value);
    text_add(out, after);
}

void ranking_add_load(struct text *out, const struct rows *rows, size_t row, const char *column) {
    const char *name = rows_text(rows, row, "x_name");
    double x = rows_number(rows, row, column);
    bool is_rate = text_equal(name, "request_rate");
    bool is_estimate = text_equal(column, "estimated_x");
    if (isnan(x)) {
        text_add(out, is_rate ? " at unlimited load" : "");
        return;
    }
    text_add(out, is_estimate ? " near " : " at ");
    bool is_count = text_equal(name, "requests");
    if (!is_rate && !is_count) {
        text_addf(out, "%s ", text_equal(name, "batch_size") ? "batch size" : name ? name : "load");
    }
    spell_plain(out, x, is_estimate ? 2 : 6);
    text_add(out, !is_rate && !is_count ? "" : x == 1 ? " request" : " requests");
    text_add(out, is_rate ? "/s" : "");
}

double ranking_lead(const struct rows *rows, size_t row, size_t other, const char *column) {
    double ours = rows_number(rows, row, column);
    double theirs = rows_number(rows, other, column);
    return ours > 0 && theirs > 0 ? pow(ours / theirs, rows_number(rows, row, "sign")) : NAN;
}

char *ranking_remark(const struct ranking *ranking, size_t row) {
    const struct rows *rows = ranking->rows;
    const char *verdict = rows_text(rows, row, "verdict");
    struct text out = {0};
    text_add(&out, rows_number(rows, row, "tied") == 1 ? "tied" : "");
    if (!text_equal(verdict, "meets")) {
        text_join(&out, ", ", verdict);
    }
    if (rows_text(rows, row, "failing_limit")) {
        text_join(&out, ": ", rows_text(rows, row, "failing_limit"));
    }
    if (!ranking_meets(rows, row)) {
        text_add(&out, " at ");
        spell_load(&out, rows, row, "judged_x");
        text_truncate(&out, out.length - (text_ends_with(out.data, " at ") ? strlen(" at ") : 0));
    } else if (isnan(rows_number(rows, row, "rank"))) {
        text_join(&out, ", ", "no ");
        text_add(&out, ranking_lack(rows, row));
    }
    if (!out.length) {
        text_free(&out);
    }
    return out.data;
}

const char *ranking_lack(const struct rows *rows, size_t row) {
    const char *figure = rows_text(rows, row, "figure");
    bool by_cost = text_equal(figure, COST_FIGURE);
    if (!figure || (!by_cost && !text_ends_with(figure, "_gpu"))) {
        return text_equal(figure, "output_throughput") ? "output throughput"
               : figure                                ? figure
                                                       : "figure";
    }
    return isnan(rows_number(rows, row, "gpus"))                          ? "GPU count"
           : by_cost && isnan(rows_number(rows, row, "usd_per_gpu_hour")) ? "price"
                                                                          : "throughput";
}

void ranking_describe_slo(struct text *out, const struct rows *slo) {
    const char *joint = " with";
    text_addf(out, "%g%% of requests succeed", 100 * rows_number(slo, 0, "attainment"));
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (!isnan(rows_number(slo, 0, limits[i].column))) {
            text_addf(out, "%s %s under ", joint, limits[i].name);
            spell_plain(out, rows_number(slo, 0, limits[i].column), 6);
            text_add(out, " ms");
            joint = " and";
        }
    }
}

void ranking_tell_slo(struct text *out, const struct ranking *ranking) {
    for (size_t row = 0; row < rows_count(ranking->rows); row++) {
        if (kind_has(rows_text(ranking->rows, row, "kind"), KIND_SERVED)) {
            text_join(out, " ", "The SLO: ");
            ranking_describe_slo(out, ranking->slo);
            text_add(out, ".");
            return;
        }
    }
}

const char *ranking_latency_name(const char *code) {
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (text_equal(limits[i].code, code)) {
            return limits[i].name;
        }
    }
    return NULL;
}

void ranking_add_latencies(struct text *out, const char *codes) {
    const char *joint = "";
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (strstr(codes, limits[i].code)) {
            text_addf(out, "%s%s", joint, limits[i].name);
            joint = " or ";
        }
    }
}

void ranking_add_waiver(struct text *out, const char *codes) {
    text_add(out, "Measure or map that, or do without the limit: \"benchdb slo");
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (strstr(codes, limits[i].code)) {
            text_addf(out, " %s=none", limits[i].column);
        }
    }
    text_add(out, "\".");
}
