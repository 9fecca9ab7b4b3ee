/* How words, labels and settings read in a set-up's name. names.c chooses among them. */
#ifndef BENCHDB_RUNS_DESIGN_NAME_PIECES_H
#define BENCHDB_RUNS_DESIGN_NAME_PIECES_H

#include "runs/design/steps.h"

struct setup {
    struct curve *curve; /* the first of its curves */
    struct text name;
    struct text piece;
};

/* Set-ups that are told apart together, and how many of them have each word. */
struct rivals {
    struct setup *items;
    size_t count;
    struct map holders;
};

/* What a word has to be to go into a name. */
struct choice {
    const struct rivals *rivals;
    const struct setup *setup;
    const struct field *field;
    int64_t most_holders;
    bool stock_too;
};

/* Whether the name has the phrase as whole words, in any letter case. */
bool name_says(const struct text *name, const char *phrase);

/* Makes the set-up's piece of those words of the field that pass the choice. */
void spell_words(struct setup *setup, const struct field *field, struct choice choice);
void spell_label(struct text *out, const struct run *run, enum column column);
void spell_setup_field(struct text *out, const struct field *field);
void spell_tie(struct text *out, const struct curve *curve, size_t tie);

/* Leaves out the keys of settings, those of numbers last, and then its middle. */
void name_shorten(struct text *name, size_t longest);

#endif
