/* A window of UTF-8 text onto a file that may be compressed, UTF-16, or start with a BOM. All of
 * that is told from the content, never from the name. A workbook comes as CSV. */
#ifndef BENCHDB_READ_INPUT_H
#define BENCHDB_READ_INPUT_H

#include "base/error.h"

#include <stddef.h>

#define INPUT_DEFAULT_LIMIT ((size_t)1 << 30)

/* Zero bytes follow `end`, so a scanner may look this far ahead without a bounds check. */
enum { INPUT_PADDING = 64 };

struct input {
    char *data;
    size_t start; /* the first byte not yet consumed; readers advance it */
    size_t end;
    bool finished;      /* nothing follows `end` */
    struct error fault; /* why it finished early: an I/O error, or damaged compression */
    size_t limit;       /* the most that the window may hold */
    size_t capacity;
    bool is_large;
    struct decoder *decoder;
};

/* Reads only the first few kilobytes. The error doesn't name the path. */
bool input_open(struct input *input, const char *path, size_t limit, struct error *error);

/* A finished input over a copy of `bytes`, taken as they are. */
void input_from_memory(struct input *input, const char *bytes, size_t length);

/* Drops what was consumed and reads on, which moves `data`. False if the input was already
 * finished, or the window is at its limit. */
bool input_more(struct input *input);

/* The next line without its LF, CRLF or CR, terminated in place and valid until the next call.
 * NULL at the end. A line of over a megabyte comes in pieces. `*whole` is false for a last line
 * that has no line end. */
char *input_line(struct input *input, bool *whole);

/* Moves the next whole lines, a window's worth, into `slice`, a finished input that starts as {0}
 * and can be used again. False at the end, and at a line of over a megabyte. */
bool input_take_lines(struct input *input, struct input *slice);

/* Says how much the current record takes so far. With a large one, this waits until no other thread
 * has an input open that had one. */
void input_note_record_size(struct input *input, size_t bytes);

void input_close(struct input *input);

/* All the text of a file of up to `limit` bytes, or NULL. The caller frees it. */
char *input_read_all(const char *path, size_t limit, struct error *error);

#endif
