/* Drafts a sheet's mapping from its names and values: what the rows are, and what each field is.
 * The user's own lines come first, and then only those give figures. */
#include "importers/custom/steps.h"

void sheet_draft(struct sheet *sheet, const struct reading *reading) {
    const struct mapping *mapping = reading->mapping;
    bool is_mapped = mapping && mapping->bindings.count;
    for (size_t i = 0, count = sheet->fields.count; i < count && !is_mapped; i++) {
        const struct meaning *meaning = &sheet->fields.items[i].meaning;
        if (meaning->sense == AS_ISL && meaning->wording.words & W_OUTPUT &&
            field_has_numbers(&sheet->fields.items[i])) { /* one length for both */
            field_settle(sheet_copy_field(sheet, i), AS_OSL);
        }
    }
    if (is_mapped) {
        mapping_apply(mapping, sheet);
    }
    sheet_draft_fields(sheet);
    if (!is_mapped) {
        sheet_draft_figures(sheet, reading->path);
    }
    sheet->is_one_user |= mapping && mapping->is_one_user;
    sheet_choose_settings(sheet);
    for (enum sense i = 0; i < COUNT(sheet->chose_length); i++) {
        const struct field *length = sheet_field(sheet, AS_MEAN_INPUT + i);
        sheet->chose_length[i] = length && field_is_round(length);
    }
    if (sheet->is_one_user && !sheet->lists_requests) {
        uint64_t *groups = groups_start(sheet);
        sheet->chose_length[0] |= groups_split_by_length(sheet, groups);
        free(groups);
    }
}
