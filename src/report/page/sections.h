/* The parts of the page, in their order, and what they share. */
#ifndef BENCHDB_REPORT_PAGE_SECTIONS_H
#define BENCHDB_REPORT_PAGE_SECTIONS_H

#include "report/page/data.h"
#include "report/page/markup.h"

void html_write_best(struct text *out, const struct html_data *data);
void html_write_capacity(struct text *out, const struct html_data *data);
void html_write_warnings(struct text *out, const struct html_data *data);
void html_write_charts(struct text *out, const struct html_data *data);
void html_write_tables(struct text *out, const struct html_data *data);

/* A row across a table, which names the workload of the rows below it. */
void html_write_band(struct text *out, const struct html_workload *workload, size_t width);

/* The first `count` rows of HTML_FINDINGS. */
void html_write_findings(struct text *out, const struct html_data *data, size_t count);

/* The charts of a workload, by kind. What they leave out goes to `notes`. */
void html_draw_curves(struct text *out, struct text *notes, const struct html_data *data,
                      const struct html_workload *workload);
void html_draw_distributions(struct text *out, struct text *notes, const struct html_data *data,
                             const struct html_workload *workload);

/* A NULL workload stands for the logs that belong to no run. */
void html_draw_gpu_logs(struct text *out, const struct html_data *data,
                        const struct html_workload *workload);

/* Ends the tooltip of a row of HTML_POINTS with its files, and hands it over. */
char *html_finish_tip(struct text *tip, const struct html_data *data, size_t point);

/* display_load(), with words for a run that has no load. The caller frees it. */
char *html_load_name(const struct rows *rows, size_t row);

#endif
