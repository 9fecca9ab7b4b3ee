#include "cli/commands/import_messages.h"

#include "base/mem.h"
#include "cli/curves.h"
#include "cli/say.h"

enum { MOST_NAMED = 3, MOST_NOTES = 3 };

/* Notes that differ only in their numbers say the same. */
static bool are_alike(const char *a, const char *b) {
    while (*(a += strspn(a, "0123456789")) == *(b += strspn(b, "0123456789")) && *a) {
        a++;
        b++;
    }
    return *a == *b;
}

static void tell_note(struct import_messages *messages, const char *path, const char *message) {
    size_t same = 0;
    for (size_t i = 0; i < messages->notes.count && same < MOST_NOTES; i++) {
        same += are_alike(messages->notes.items[i], message);
    }
    if (same == MOST_NOTES && !messages->verbose) {
        messages->held_back++;
        return;
    }
    strings_add(&messages->notes, message);
    say("benchdb: %s %s", path, message);
}

static void count_skipped(struct import_messages *messages, const char *path, const char *reason) {
    size_t i = 0;
    while (i < messages->skipped.count && !text_equal(messages->skipped.items[i].reason, reason)) {
        i++;
    }
    if (i == messages->skipped.count) {
        LIST_PUSH(&messages->skipped)->reason = mem_strdup(reason);
    }
    struct skipped_kind *kind = &messages->skipped.items[i];
    if (kind->count++ < (*reason ? 1 : MOST_NAMED)) {
        text_join(&kind->examples, ", ", path);
    }
}

static void tell_skipped(const struct skipped_kind *kind) {
    size_t named = *kind->reason ? 1 : MOST_NAMED;
    char *more =
        kind->count > named ? text_format(" and %zu more", kind->count - named) : mem_strdup("");
    if (*kind->reason) {
        say("benchdb: skipped %s%s: %s", kind->examples.data, more, kind->reason);
    } else {
        say("benchdb: skipped as no known format: %s%s", kind->examples.data, more);
        say("  If one holds results, \"benchdb import --suggest FILE\" starts a mapping for it.");
    }
    free(more);
}

void import_messages_take(void *context, enum ingest_event event, const char *path,
                          const char *message) {
    struct import_messages *messages = context;
    if (event == INGEST_FILE) {
        say("%s: %s", path, message);
    } else if (event == INGEST_NOTE) {
        tell_note(messages, path, message);
    } else if (event == INGEST_REJECTED) {
        say("benchdb: %s", message);
    } else {
        count_skipped(messages, path, message);
    }
}

static void tell_totals(const struct ingest_options *options, const struct ingest_counts *counts,
                        const struct import_messages *messages) {
    if (messages->held_back) {
        say("benchdb: %zu more note%s like these; --verbose shows all", messages->held_back,
            say_plural(messages->held_back));
    }
    for (size_t i = 0; i < messages->skipped.count && !messages->verbose; i++) {
        tell_skipped(&messages->skipped.items[i]);
    }
    if (!counts->recognized && !counts->rejected) {
        say("benchdb: found no benchmark results; \"benchdb import --help\" lists the formats");
    }
    struct text line = {0};
    text_addf(&line, "%zu run%s %s", counts->added, say_plural(counts->added),
              options->dry_run ? "would be added" : "added");
    if (counts->gpu_logs) {
        text_addf(&line, " (and %zu GPU log%s)", counts->gpu_logs, say_plural(counts->gpu_logs));
    }
    text_addf(&line, ", %zu already known", counts->known);
    if (counts->joined) {
        text_addf(&line, ", %zu joined to a run from another file", counts->joined);
    }
    if (counts->superseded) {
        text_addf(&line, ", %zu superseded", counts->superseded);
    }
    if (counts->removed) {
        text_addf(&line, ", %zu removed earlier (--force brings them back)", counts->removed);
    }
    say("%s; %zu file%s skipped, %zu rejected", line.data, counts->skipped,
        say_plural(counts->skipped), counts->rejected);
    text_free(&line);
}

static void tell_grouping(const struct ingest_options *options,
                          const struct ingest_counts *counts) {
    const struct census *census = &counts->census;
    curves_tell(census, "", options->dry_run);
    say_warnings(options->dry_run ? 0 : census->warnings, census->warned_runs);
}

void import_messages_end(const struct import_messages *messages,
                         const struct ingest_options *options, const struct ingest_counts *counts) {
    tell_totals(options, counts, messages);
    tell_grouping(options, counts);
}

void import_messages_free(struct import_messages *messages) {
    for (size_t i = 0; i < messages->skipped.count; i++) {
        free(messages->skipped.items[i].reason);
        text_free(&messages->skipped.items[i].examples);
    }
    free(messages->skipped.items);
    strings_free(&messages->notes);
}
