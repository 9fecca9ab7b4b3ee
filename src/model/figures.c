#include "model/figures.h"

#include "read/json.h"

#include <stdlib.h>
#include <string.h>

double figure_step(const char *spelling) {
    const char *at = spelling + strspn(spelling, " \t+-0123456789,");
    double decimals = 0;
    if (*at == '.') {
        size_t digits = strspn(++at, "0123456789");
        decimals = (double)digits;
        at += digits;
    }
    double exponent = *at == 'e' || *at == 'E' ? (double)strtol(at + 1, NULL, 10) : 0;
    return pow(10, exponent - decimals);
}

void run_note_figure(struct run *run, const char *name, double value, double step) {
    if (isfinite(value) && isfinite(step)) {
        run->figures = run->figures ? run->figures : cJSON_CreateObject();
        json_put(run->figures, name, cJSON_CreateDoubleArray((double[]){value, step}, 2));
    }
}

void run_set_printed(struct run *run, enum column column, double value, double step) {
    run_set(run, column, value);
    run_note_figure(run, columns[column].name, value, step);
}
