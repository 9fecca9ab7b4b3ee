#include "read/input.h"

#include "base/mem.h"
#include "read/decoder.h"

#include <pthread.h>
#include <string.h>

enum {
    FIRST_READ = 64 << 10,
    USUAL_WINDOW = 256 << 10,
    LARGE_RECORD = 64 << 20,
    LONGEST_LINE = 1 << 20,
};

/* Only one thread at a time holds a large record, so more threads don't multiply the limit. */
static pthread_mutex_t large_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int large_inputs;

void input_note_record_size(struct input *input, size_t bytes) {
    if (bytes > LARGE_RECORD && !input->is_large) {
        input->is_large = true;
        if (!large_inputs++) {
            pthread_mutex_lock(&large_lock);
        }
    }
}

static void resize(struct input *input, size_t capacity) {
    input->data = mem_resize(input->data, capacity + INPUT_PADDING, 1);
    input->capacity = capacity;
}

static void fill(struct input *input) {
    while (!input->finished && input->end < input->capacity) {
        size_t got = decoder_read(input->decoder, input->data + input->end,
                                  input->capacity - input->end, &input->fault);
        input->end += got;
        input->finished = !got;
    }
    memset(input->data + input->end, 0, INPUT_PADDING);
}

bool input_open(struct input *input, const char *path, size_t limit, struct error *error) {
    *input = (struct input){.limit = limit, .decoder = decoder_open(path, error)};
    if (!input->decoder) {
        return false;
    }
    resize(input, FIRST_READ);
    fill(input);
    return true;
}

void input_from_memory(struct input *input, const char *bytes, size_t length) {
    *input = (struct input){.limit = INPUT_DEFAULT_LIMIT, .end = length, .finished = true};
    resize(input, length);
    memcpy(input->data, bytes, length);
    fill(input);
}

bool input_more(struct input *input) {
    size_t kept = input->end - input->start;
    if (input->finished || kept >= input->limit) {
        return false;
    }
    memmove(input->data, input->data + input->start, kept);
    input->start = 0;
    input->end = kept;
    size_t wanted = USUAL_WINDOW > kept * 2 ? USUAL_WINDOW : kept * 2;
    wanted = wanted < input->limit ? wanted : input->limit;
    if (wanted > input->capacity) {
        resize(input, wanted);
    }
    fill(input);
    return true;
}

char *input_line(struct input *input, bool *whole) {
    for (;;) {
        char *line = input->data + input->start;
        size_t left = input->end - input->start;
        size_t length = strcspn(line, "\r\n");
        while (length < left && !line[length]) {
            length += 1 + strcspn(line + length + 1, "\r\n");
        }
        if (length + 1 >= left && length < LONGEST_LINE && input_more(input)) {
            continue;
        }
        if (!left) {
            return NULL;
        }
        *whole = length < left;
        input->start += length + *whole + (line[length] == '\r' && line[length + 1] == '\n');
        line[length] = '\0';
        return line;
    }
}

bool input_take_lines(struct input *input, struct input *slice) {
    const char *last;
    input_more(input);
    while (!(last = memrchr(input->data + input->start, '\n', input->end - input->start)) &&
           input->end - input->start < LONGEST_LINE && input_more(input)) {
    }
    if (input->start == input->end || !(last || input->finished)) {
        return false;
    }
    size_t end = input->finished ? input->end : (size_t)(last + 1 - input->data);
    struct input taken = {.data = input->data,
                          .start = input->start,
                          .end = end,
                          .finished = true,
                          .limit = input->limit,
                          .capacity = input->capacity};
    input->data = slice->data;
    if (slice->capacity < input->capacity) {
        resize(input, input->capacity);
    } else {
        input->capacity = slice->capacity;
    }
    input->start = 0;
    input->end -= end;
    memcpy(input->data, taken.data + end, input->end + INPUT_PADDING);
    memset(taken.data + end, 0, INPUT_PADDING);
    *slice = taken;
    return true;
}

void input_close(struct input *input) {
    decoder_close(input->decoder);
    free(input->data);
    if (input->is_large && !--large_inputs) {
        pthread_mutex_unlock(&large_lock);
    }
    *input = (struct input){0};
}

char *input_read_all(const char *path, size_t limit, struct error *error) {
    struct input input;
    if (!input_open(&input, path, limit, error)) {
        return NULL;
    }
    while (input_more(&input)) {
    }
    char *text = NULL;
    if (error_is_set(&input.fault)) {
        error_set(error, 0, "%s", input.fault.message);
    } else if (!input.finished) {
        error_set(error, 0, "larger than the %zu MiB that such a file may be", limit >> 20);
    } else {
        text = mem_strndup(input.data, input.end);
    }
    input_close(&input);
    return text;
}
