/* The user's benchdb.yaml: a map of column to value. */
#ifndef BENCHDB_LABELS_LABEL_FILE_H
#define BENCHDB_LABELS_LABEL_FILE_H

#include "importers/kit/sidecar.h"

sidecar_reader label_file_read;

#endif
