#include "model/kinds.h"

#include "base/text.h"

const struct kind_info run_kinds[] = {
    {"serving", KIND_SERVED},
    {"offline", KIND_ALL_AT_ONCE},
    {"batch", KIND_OF_CLIPS},
    {0},
};

bool kind_has(const char *name, enum kind_trait trait) {
    const struct kind_info *kind = run_kinds;
    while (kind->name && !text_equal(kind->name, name)) {
        kind++;
    }
    return kind->traits & trait;
}
