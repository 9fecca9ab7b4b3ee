#include "ingest/printed.h"

const struct importer *printed_read(struct reading *reading, struct input *input) {
    const struct importer *const *at = importers;
    while (*at &&
           !((*at)->marker && pattern_search((*at)->marker, input->data, input->end, NULL))) {
        at++;
    }
    if (!*at) {
        return NULL;
    }
    void *state = mem_zeroed(1, (*at)->state_size);
    reading->error = (struct error){0}; /* it never was JSON */
    reading->line = 0;
    const char *line;
    do {
        line = input_line(input, &reading->line_is_whole);
        reading->line += line != NULL;
        (*at)->read_line(reading, state, line);
    } while (line);
    if (error_is_set(&input->fault)) {
        error_set(&reading->error, reading->line, "%s", input->fault.message);
    }
    free(state);
    return *at;
}
