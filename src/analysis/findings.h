/* The findings of sql/checks, for readers who don't know their codes. */
#ifndef BENCHDB_ANALYSIS_FINDINGS_H
#define BENCHDB_ANALYSIS_FINDINGS_H

#include "base/text.h"

/* What is at fault. A finding is stored with a run even where it is about something else. */
enum finding_subject { ABOUT_RUN, ABOUT_REPEATS, ABOUT_GPU_LOG };

struct finding_kind {
    const char *code;
    const char *name; /* a few words */
    const char *why;  /* a sentence on what it does to the figures */
    enum finding_subject subject;
};

/* A code that is not listed is about a run, and has neither name nor sentence. */
struct finding_kind finding_kind_of(const char *code);

/* Adds "failed requests, slowed by heat" for codes that are joined by spaces, or for NULL nothing.
 */
void finding_add_names(struct text *out, const char *codes);

/* " (DETAIL)", without the advice that a detail may end with; nothing for NULL. */
void finding_add_detail(struct text *out, const char *detail);

#endif
