/* The parts of the page, in their order, and what they share. */
#ifndef BENCHDB_REPORT_PAGE_SECTIONS_H
#define BENCHDB_REPORT_PAGE_SECTIONS_H

#include "report/page/data.h"
#include "report/page/fill.h"
#include "report/page/markup.h"

/* Each fills in the values of the file of its name in web/. */
void html_fill_best(cJSON *section, const struct html_data *data);
void html_fill_capacity(cJSON *section, const struct html_data *data);
void html_fill_warnings(cJSON *section, const struct html_data *data);
void html_fill_charts(cJSON *section, const struct html_data *data);
void html_fill_tables(cJSON *section, const struct html_data *data);

/* The first `count` rows of HTML_FINDINGS, for findings_table.html. */
void html_fill_findings(cJSON *parent, const struct html_data *data, size_t count);

/* The charts of a workload, by kind. What they leave out goes to the notes of `group`. */
void html_draw_curves(struct text *out, cJSON *group, const struct html_data *data,
                      const struct html_workload *workload);
void html_draw_distributions(struct text *out, cJSON *group, const struct html_data *data,
                             const struct html_workload *workload);

/* A NULL workload stands for the logs that belong to no run. */
void html_draw_gpu_logs(struct text *out, const struct html_data *data,
                        const struct html_workload *workload);

/* Ends the tooltip of a row of HTML_POINTS with its files, and hands it over. */
char *html_finish_tip(struct text *tip, const struct html_data *data, size_t point);

/* display_load(), with words for a run that has no load. The caller frees it. */
char *html_load_name(const struct rows *rows, size_t row);

#endif
