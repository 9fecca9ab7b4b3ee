/* The parts of the summary. */
#ifndef BENCHDB_REPORT_PAGE_SECTIONS_H
#define BENCHDB_REPORT_PAGE_SECTIONS_H

#include "analysis/ranking.h"
#include "report/page/data.h"
#include "report/page/fill.h"
#include "report/page/markup.h"

/* Each fills in the values of the file of its name in web/. */
void html_fill_workloads(cJSON *section, const struct html_data *data);
void html_fill_findings(cJSON *section, const struct html_data *data);
void html_fill_changes(cJSON *section, const struct rows *changes);

/* Each adds the section of its name to the page, if there is anything to show. */
void html_fill_lengths(cJSON *page, const struct html_data *data);
void html_fill_factors(cJSON *page, const struct rows *factors);

struct ranking html_ranking(const struct html_data *data);

/* `changes` are those of the history. */
bool html_fill_opening(cJSON *page, struct store *store, const struct html_data *data,
                       const struct rows *changes, struct error *error);

/* Each adds its part to the card of a workload. */
void html_fill_verdict(cJSON *card, const struct html_data *data,
                       const struct html_workload *workload);
void html_fill_ranking(cJSON *card, const struct html_data *data,
                       const struct html_workload *workload);
void html_fill_capacity(cJSON *card, const struct html_data *data,
                        const struct html_workload *workload);

/* Adds the <svg> elements of each chart to `charts`, the main chart first. With `main_only` there
 * are no others. What they leave out goes to the notes of `card`, which may be NULL. */
void html_draw_curves(struct strings *charts, cJSON *card, const struct html_data *data,
                      const struct html_workload *workload, bool main_only);

/* Likewise for each sweep of a length. Returns whether all is drawn. */
bool html_draw_lengths(struct strings *charts, const struct html_data *data);

#endif
