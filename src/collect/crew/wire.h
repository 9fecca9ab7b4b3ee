/* What benchdb and its client processes say to each other, as JSON. benchdb's messages are lines of
 * every client's standard input. The clients share one output, so theirs come in short lines that
 * name the sender, which neither a pipe nor srun splits. */
#ifndef BENCHDB_COLLECT_CREW_WIRE_H
#define BENCHDB_COLLECT_CREW_WIRE_H

#include "collect/client/client.h"

/* "@3+" starts a piece of client 3's message, and "@3." its last piece. Deletes the message. */
bool wire_say(size_t client, cJSON *message, struct error *error);

/* False for a line that is no such piece. */
bool wire_parse_piece(const char *line, size_t *client, const char **piece, bool *is_last);

/* A line, without its end, to a descriptor. False, with errno, on failure. */
bool wire_write_line(int descriptor, const char *line, size_t length);

/* An object with one member. */
cJSON *wire_message(const char *key, cJSON *value);

/* The settings of a sweep. The workload borrows from the message; free it either way. */
cJSON *wire_from_workload(const struct workload *workload);
bool wire_to_workload(const cJSON *message, struct workload *workload, struct error *error);

/* One run: its order, where it goes, and what the trial requests taught the client. */
cJSON *wire_from_run(const struct client *client, const struct order *order);
void wire_to_addresses(const cJSON *message, struct strings *urls, struct strings *env);
void wire_to_run(const cJSON *message, struct client *client, struct order *order);

/* Its times count from `start`. */
cJSON *wire_from_reply(const struct reply *reply, double start);
struct reply wire_to_reply(const cJSON *message);

/* All but the replies. The second adds them to those of the other clients. */
cJSON *wire_from_outcome(const struct load_outcome *outcome);
void wire_add_outcome(const cJSON *message, struct load_outcome *outcome);

#endif
