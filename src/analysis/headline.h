/* The standings in sentences. */
#ifndef BENCHDB_ANALYSIS_HEADLINE_H
#define BENCHDB_ANALYSIS_HEADLINE_H

#include "analysis/standings.h"

/* Adds a paragraph for each of the largest leagues: who wins how often, where and by how much. More
 * say what such a win doesn't mean, or that nobody had a rival. */
void headline_tell(struct strings *paragraphs, const struct standings *standings);

#endif
