#include "report/text/sheet.h"
#include "report/text/table.h"

#include <ctype.h>
#include <string.h>

void table_escape_markdown(struct text *out, const char *string) {
    for (const char *at = string; *at; at++) {
        bool inside_word =
            at > string && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
        if (strchr("<>&\t", *at)) {
            text_add(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : *at == '&' ? "&amp;" : " · ");
        } else {
            text_add(out, strchr("\\`*[]|~$", *at) || (*at == '_' && !inside_word) ? "\\" : "");
            bool is_c1_control = at[0] == '\xC2' && at[1] && (unsigned char)at[1] < 0xA0;
            at += is_c1_control;
            text_add_char(out,
                          (unsigned char)*at < ' ' || *at == 0x7F || is_c1_control ? ' ' : *at);
        }
    }
}

void table_write_markdown(struct text *out, const struct rows *rows,
                          const struct presentation *how) {
    enum table_style style = how->style;
    struct sheet sheet = sheet_make(rows, style, how->displays);
    for (size_t line = 0; line < 2 + sheet.rows; line++) {
        for (size_t i = 0; i < sheet.count; i++) {
            const struct sheet_column *column = &sheet.items[i];
            bool in_percent = style != TABLE_PLAIN && column->display.rounding == IN_PERCENT;
            bool is_range = style != TABLE_PLAIN && column->display.rounding == AS_RANGE;
            text_add(out, "| ");
            table_escape_markdown(out, line == 0   ? (is_range ? "range (%)" : column->name)
                                       : line == 1 ? (column->numeric ? "---:" : "---")
                                                   : column->cells.items[line - 2]);
            text_add(out, !line && in_percent ? " (%) " : " ");
        }
        text_add(out, "|\n");
    }
    if (sheet.constants.length) {
        text_add(out, "\nIn every row: ");
        table_escape_markdown(out, sheet.constants.data);
        text_add_char(out, '\n');
    }
    sheet_free(&sheet);
}
