/* XML, through expat, which is loaded when it is first needed. Safe on any thread. */
#ifndef BENCHDB_READ_XML_H
#define BENCHDB_READ_XML_H

#include "read/libarchive.h"

/* Names come without their prefixes. A handler stops the reading by setting the error. */
struct xml_handlers {
    void (*start)(void *context, const char *name, const char **attributes);
    void (*end)(void *context, const char *name);
    void (*text)(void *context, const char *bytes, size_t length);
};

/* Reads the archive's current entry, and takes its length from `*budget`. */
bool xml_read(struct packed *packed, const struct xml_handlers *handlers, void *context,
              size_t *budget, struct error *error);

/* "" if it is absent. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
