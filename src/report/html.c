#include "report/html.h"
bool html_report(struct text *page, struct store *store, double at_intvty, struct error *error) {
    (void)page, (void)store, (void)at_intvty;
    return FAIL(error, "this build has no HTML report");
}
