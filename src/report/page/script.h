/* The explorer: web/explorer/ and Chart.js, which cmake/explorer.cmake builds into the program. */
#ifndef BENCHDB_REPORT_PAGE_SCRIPT_H
#define BENCHDB_REPORT_PAGE_SCRIPT_H

extern const struct page_script {
    const char *text;
    const char *hash;    /* by which the page's security policy allows it, and no other script */
    const char *licence; /* of Chart.js */
} page_script;

#endif
