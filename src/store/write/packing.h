/* Records and claims as the bytes that a warehouse stores. */
#ifndef BENCHDB_STORE_WRITE_PACKING_H
#define BENCHDB_STORE_WRITE_PACKING_H

#include "runs/record.h"

/* Each adds to `bytes`. A record's requests and samples are named by their digests. */
void pack_record(struct text *bytes, const struct record *record);
void pack_claims(struct text *bytes, const struct evidence *evidence);

/* The part of a record that is no label: its figures, extra, settings and measures. */
void pack_figures(struct text *bytes, const struct run *run);

/* False if the bytes are damaged. The record gets a new run either way. */
bool unpack_record(const char *bytes, size_t length, struct record *record);
bool unpack_claims(const char *bytes, size_t length, struct evidence *evidence);

#endif
