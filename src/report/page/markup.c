#include "report/page/markup.h"

#include "base/mem.h"
#include "report/text/display.h"

#include <math.h>
#include <string.h>

enum { MOST_BYTES = 4000 };

static const char *const replacements[128] = {
    ['<'] = "&lt;",   ['>'] = "&gt;",    ['&'] = "&amp;", ['"'] = "&quot;",
    ['\''] = "&#39;", ['\t'] = HTML_DOT, ['\n'] = "\n",
};

void html_text(struct text *out, const char *string) {
    for (const char *at = string; at && *at;) {
        if (at - string >= MOST_BYTES) {
            text_add(out, "…");
            return;
        }
        unsigned code = 0;
        size_t length = text_decode_utf8(at, &code);
        if (!length || code == 0xFFFE || code == 0xFFFF) { /* XML forbids these two */
            text_add(out, "\uFFFD");
        } else if (code < COUNT(replacements) && replacements[code]) {
            text_add(out, replacements[code]);
        } else if (code < ' ' || (code >= 0x7F && code < 0xA0)) {
            text_add_char(out, ' ');
        } else {
            text_append(out, at, length);
        }
        at += length ? length : 1;
    }
}

void html_element(struct text *out, const char *opening, const char *string) {
    if (string && *string) {
        text_addf(out, "<%s>", opening);
        html_text(out, string);
        text_addf(out, "</%.*s>", (int)strcspn(opening, " "), opening);
    }
}

void html_number(struct text *out, double number) {
    spell_number(out, number, number == trunc(number) ? 0 : spell_decimals(number));
}

const char *html_plural(size_t count) {
    return count == 1 ? "" : "s";
}
