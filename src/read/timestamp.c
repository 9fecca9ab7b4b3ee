#include "read/timestamp.h"

#include "read/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

struct piece {
    int value;
    int digits; /* 0 for a month's name */
};

static bool read_digits(const char **at, int most, struct piece *piece) {
    *piece = (struct piece){0};
    for (; isdigit((unsigned char)**at) && piece->digits < most; piece->digits++) {
        piece->value = piece->value * 10 + *(*at)++ - '0';
    }
    return piece->digits > 0;
}

static bool read_piece(const char **at, struct piece *piece) {
    static const char months[] = "janfebmaraprmayjunjulaugsepoctnovdec";
    for (int month = 0; month < 12; month++) {
        if (strncasecmp(*at, months + 3 * month, 3) == 0) {
            while (isalpha((unsigned char)**at)) {
                ++*at;
            }
            *piece = (struct piece){month + 1, 0};
            return true;
        }
    }
    return read_digits(at, 4, piece);
}

static enum timestamp_status read_date(const char **at, enum date_order *order, struct tm *date) {
    struct piece p[3];
    bool compact = strspn(*at, "0123456789") >= 8;
    bool dotted = (*at)[strspn(*at, "0123456789")] == '.';
    for (int i = 0; i < 3; i++) {
        *at += i && !compact ? strspn(*at, "-/., ") : 0;
        if (!(compact ? read_digits(at, i ? 2 : 4, &p[i]) : read_piece(at, &p[i]))) {
            return TIMESTAMP_INVALID;
        }
    }
    if (p[0].digits == 4) {
        *date = (struct tm){
            .tm_year = p[0].value - 1900, .tm_mon = p[1].value - 1, .tm_mday = p[2].value};
        return TIMESTAMP_VALID;
    }
    if (!p[1].digits || p[0].value > 12 || dotted) {
        *order = DAY_FIRST;
    } else if (!p[0].digits || p[1].value > 12) {
        *order = MONTH_FIRST;
    }
    bool day_first = *order == DAY_FIRST;
    *date = (struct tm){.tm_year = p[2].value + (p[2].digits == 2 ? 100 : -1900),
                        .tm_mon = p[day_first].value - 1,
                        .tm_mday = p[!day_first].value};
    return *order || p[0].value == p[1].value ? TIMESTAMP_VALID : TIMESTAMP_AMBIGUOUS;
}

static bool read_clock(const char **at, double *seconds) {
    struct piece p[3] = {{0}};
    for (int i = 0; i < 3 && read_digits(at, 2, &p[i]); i++) {
        *at += i < 2 && **at == ':';
    }
    double fraction = 0;
    if (p[2].digits && (**at == '.' || **at == ',')) {
        double scale = 1;
        for (++*at; isdigit((unsigned char)**at); ++*at) {
            scale /= 10;
            fraction += (**at - '0') * scale;
        }
    }
    *at += strspn(*at, " ");
    if (strncasecmp(*at, "am", 2) == 0 || strncasecmp(*at, "pm", 2) == 0) {
        p[0].value = p[0].value % 12 + (tolower((unsigned char)**at) == 'p' ? 12 : 0);
        *at += 2;
    }
    *seconds = p[0].value * 3600 + p[1].value * 60 + p[2].value + fraction;
    return p[1].digits && p[0].value < 24 && p[1].value < 60 && p[2].value <= 60;
}

static void read_zone(const char **at, struct timestamp *time) {
    struct piece hours = {0};
    struct piece minutes = {0};
    if (**at == 'Z' || strncmp(*at, "UTC", 3) == 0) {
        *at += **at == 'Z' ? 1 : 3;
        time->zoned = true;
    } else if (**at == '+' || **at == '-') {
        int sign = *(*at)++ == '-' ? -1 : 1;
        time->zoned = read_digits(at, 2, &hours);
        *at += **at == ':';
        read_digits(at, 2, &minutes);
        time->seconds -= sign * (hours.value * 3600 + minutes.value * 60);
    }
}

enum timestamp_status timestamp_parse(const char *text, enum date_order *order,
                                      struct timestamp *time) {
    *time = (struct timestamp){NAN, false};
    double number;
    if (number_parse(text, &number) && number >= 1e9 && number < 4e9) {
        *time = (struct timestamp){number, true};
        return TIMESTAMP_VALID;
    }
    struct tm date;
    enum timestamp_status status = read_date(&text, order, &date);
    if (status != TIMESTAMP_VALID) {
        return status;
    }
    struct tm normal = date;
    struct timestamp found = {(double)timegm(&normal), false};
    double clock = 0;
    text += strspn(text, "T_-, ");
    if (date.tm_year < 70 || normal.tm_mon != date.tm_mon || normal.tm_mday != date.tm_mday ||
        (*text && !read_clock(&text, &clock))) {
        return TIMESTAMP_INVALID;
    }
    found.seconds += clock;
    read_zone(&text, &found);
    if (text[strspn(text, " ")]) {
        return TIMESTAMP_INVALID;
    }
    *time = found;
    return TIMESTAMP_VALID;
}

/* A GPU log has a time for each of its samples, and printf takes longer than storing one. */
static char *add_digits(char *out, char separator, int number, int count) {
    *out = separator;
    out += separator != '\0';
    for (int i = count; i--; number /= 10) {
        out[i] = (char)('0' + number % 10);
    }
    return out + count;
}

const char *timestamp_format(struct timestamp time, char text[TIMESTAMP_TEXT_SIZE]) {
    if (!(time.seconds >= 0 && time.seconds < 2.5e11)) {
        return NULL;
    }
    long long micros = llround(time.seconds * 1e6);
    time_t whole = (time_t)(micros / 1000000);
    int part = (int)(micros % 1000000);
    struct tm date;
    gmtime_r(&whole, &date);
    char *end = add_digits(text, '\0', date.tm_year + 1900, 4);
    end = add_digits(add_digits(end, '-', date.tm_mon + 1, 2), '-', date.tm_mday, 2);
    end = add_digits(add_digits(add_digits(end, 'T', date.tm_hour, 2), ':', date.tm_min, 2), ':',
                     date.tm_sec, 2);
    end = part % 1000 ? add_digits(end, '.', part, 6)
          : part      ? add_digits(end, '.', part / 1000, 3)
                      : end;
    memcpy(end, time.zoned ? "Z" : "\0", 2);
    return text;
}
