/* Sets what the answers assume: the tables slo and prices. */
#ifndef BENCHDB_STORE_WRITE_ASSUMPTIONS_H
#define BENCHDB_STORE_WRITE_ASSUMPTIONS_H

#include "store/store.h"

/* `column` is one of slo's. NaN takes a limit away. */
void store_set_slo(struct store *store, const char *column, double value);

/* NaN takes the price away. */
void store_set_price(struct store *store, const char *hardware, double usd_per_gpu_hour);

#endif
