#include "importers/telemetry/gpu_layout.h"

#include <stdio.h>
#include <string.h>

/* The csv_name() of each column in nvidia-smi's query and dmon, amd-smi, rocm-smi and dcgmi. Where
 * a log has several of one kind, the earlier row wins. A `telling` name marks a GPU log by itself.
 */
static const struct {
    int column;
    bool telling;
    const char *names;
} known[] = {
    {GPU_TIME, false, "timestamp time"},
    {GPU_DATE, false, "date"},
    {GPU_INDEX, false, "index gpu idx device entity"},
    {GPU_NAME, false, "name gpu_name"},
    {GPU_ID, false, "uuid gpu_uuid pci_bus_id gpu_bus_id"},
    {GPU_TEMPERATURE_C, true, "temperature_gpu gtemp tmptr temperature_sensor_junction"},
    {GPU_TEMPERATURE_C, false, "hotspot hotspot_temperature temperature_hotspot"},
    {GPU_TEMPERATURE_C, false, "edge temperature_edge temperature_sensor_edge"},
    {GPU_POWER_W, true,
     "power_draw socket_power average_graphics_package_power current_socket_graphics_package_power"},
    {GPU_POWER_W, true, "power_draw_average power_draw_instant"},
    {GPU_POWER_W, false, "pwr power power_usage"},
    {GPU_SM_MHZ, true, "clocks_current_sm clocks_sm smclk"},
    {GPU_SM_MHZ, true, "clocks_current_graphics clocks_gr pclk gfx_0_clk gfx_clk gfx_clock"},
    {GPU_UTILIZATION_PCT, true, "utilization_gpu gpu_use gputl"},
    {GPU_UTILIZATION_PCT, true, "gfx_activity"}, /* in rocm-smi, a counter beside the above */
    {GPU_UTILIZATION_PCT, false, "sm gfx gpu_utilization gpu_util util_gpu utilization util"},
    {GPU_MEMORY_MIB, false,
     "memory_used fb fbusd used_vram vram_used mem_used gpu_memory_used gpu_mem_used"},
    {GPU_TEMPERATURE_C, false, "gpu_temperature gpu_temp temperature temp"},
    {GPU_POWER_W, false, "gpu_power"},
    {GPU_SM_MHZ, false, "sm_clock clock_sm"},
    {GPU_THROTTLE_REASONS, true, "clocks_event_reasons_active clocks_throttle_reasons_active"},
    {GPU_SW_POWER_CAP, false,
     "clocks_event_reasons_sw_power_cap clocks_throttle_reasons_sw_power_cap"},
    {GPU_HW_SLOWDOWN, false,
     "clocks_event_reasons_hw_slowdown clocks_throttle_reasons_hw_slowdown"},
    {GPU_SW_THERMAL, false,
     "clocks_event_reasons_sw_thermal_slowdown clocks_throttle_reasons_sw_thermal_slowdown"},
    {GPU_HW_THERMAL, false,
     "clocks_event_reasons_hw_thermal_slowdown clocks_throttle_reasons_hw_thermal_slowdown"},
};

static const struct {
    const char *units;
    enum gpu_field field;
    double scale;
} units[] = {
    {"c °c", GPU_TEMPERATURE_C, 1},
    {"w", GPU_POWER_W, 1},
    {"mw", GPU_POWER_W, 1e-3},
    {"mhz", GPU_SM_MHZ, 1},
    {"ghz", GPU_SM_MHZ, 1e3},
    {"% pct percent", GPU_UTILIZATION_PCT, 1},
    {"mib mb", GPU_MEMORY_MIB, 1},
    {"gib gb", GPU_MEMORY_MIB, 1024},
    {"b bytes", GPU_MEMORY_MIB, 1.0 / (1 << 20)},
    {"watts", GPU_POWER_W, 1},
};

double gpu_unit_scale(enum gpu_field field, const char *unit) {
    for (size_t i = 0; *unit && i < COUNT(units); i++) {
        if (units[i].field == field && text_in(unit, units[i].units)) {
            return units[i].scale;
        }
    }
    return *unit ? NAN : 1;
}

/* As csv_name(), but the unit may also be the name's last word. */
static char *name_and_unit(const char *cell, char unit[CSV_UNIT_SIZE]) {
    char *name = csv_name(cell, unit);
    char *last = strrchr(name, '_');
    for (size_t i = 0; last && !*unit && i < COUNT(units); i++) {
        if (text_in(last + 1, units[i].units)) {
            snprintf(unit, CSV_UNIT_SIZE, "%s", last + 1);
            *last = '\0';
        }
    }
    return name;
}

bool gpu_layout_from_names(struct gpu_layout *layout, char *const *names, size_t count,
                           bool trusted) {
    struct gpu_layout found = {.width = count};
    size_t chosen[GPU_COLUMN_COUNT] = {0};
    bool telling = false;
    bool measures = false;
    bool says_gpu = false;
    for (size_t place = 1; place <= count; place++) {
        char unit[CSV_UNIT_SIZE];
        char *name = name_and_unit(names[place - 1], unit);
        for (size_t i = 0; i < COUNT(known); i++) {
            int column = known[i].column;
            if (text_in(name, known[i].names) && (!found.places[column] || i < chosen[column])) {
                found.places[column] = place;
                chosen[column] = i;
                memcpy(found.units[column], unit, sizeof unit);
                telling = telling || known[i].telling ||
                          (column == GPU_MEMORY_MIB && text_in(unit, "mib"));
                says_gpu = says_gpu ||
                           (column != GPU_INDEX && column < GPU_FIELD_COUNT && strstr(name, "gpu"));
                measures = measures || (column != GPU_INDEX && column < GPU_FIELD_COUNT);
            }
        }
        free(name);
    }
    telling = telling || (says_gpu && found.places[GPU_TIME]);
    if (trusted ? !measures : !telling || count < 2) {
        return false;
    }
    *layout = found;
    return true;
}

bool gpu_layout_check_names(const char *list, struct error *error) {
    struct strings names = strings_split(list, ',');
    struct gpu_layout layout;
    bool ok =
        gpu_layout_from_names(&layout, names.items, names.count, true) ||
        FAIL(error,
             "--gpu-columns names no measurement; use nvidia-smi's names, such as "
             "timestamp,index,temperature.gpu,power.draw,clocks.sm,utilization.gpu,memory.used");
    strings_free(&names);
    return ok;
}

static int column_by_content(const struct csv *csv, const char *cell) {
    struct timestamp time;
    enum date_order order = DAY_FIRST;
    const char *unit = "";
    if (strncasecmp(cell, "0x", 2) == 0 && strlen(cell) == 18) {
        return GPU_THROTTLE_REASONS;
    }
    if (strchr(cell, ':') && (timestamp_parse(cell, &order, &time) ||
                              (order = MONTH_FIRST, timestamp_parse(cell, &order, &time)))) {
        return GPU_TIME;
    }
    for (size_t i = 0; !isnan(csv_number(csv, cell, &unit)) && i < COUNT(units); i++) {
        if (text_in(unit, units[i].units)) {
            return (int)units[i].field;
        }
    }
    return -1;
}

static bool is_sidecar_row(const struct csv *csv, size_t width) {
    static const int order[] = {GPU_TIME,   GPU_TEMPERATURE_C,    GPU_POWER_W,
                                GPU_SM_MHZ, GPU_THROTTLE_REASONS, GPU_UTILIZATION_PCT};
    bool fits = width == COUNT(order);
    for (size_t i = 0; fits && i < width; i++) {
        int column = column_by_content(csv, csv_cell(csv, i));
        bool must_show =
            order[i] == GPU_TIME || (order[i] == GPU_THROTTLE_REASONS && *csv_cell(csv, i) != '[');
        fits = column == order[i] || (column < 0 && !must_show);
    }
    /* An index in the temperature's place would be a small number. */
    return fits && !(csv_number(csv, csv_cell(csv, 1), NULL) < 8);
}

bool gpu_layout_from_row(struct gpu_layout *layout, const struct csv *csv, size_t *unread) {
    static char *const sidecar[] = {"timestamp",
                                    "temperature.gpu",
                                    "power.draw",
                                    "clocks.sm",
                                    "clocks_event_reasons.active",
                                    "utilization.gpu"};
    size_t width = csv->cells.count;
    while (width && !*csv_cell(csv, width - 1)) {
        width--;
    }
    *unread = 0;
    if (is_sidecar_row(csv, width)) {
        return gpu_layout_from_names(layout, sidecar, width, true);
    }
    struct gpu_layout found = {.width = width};
    size_t times_seen[GPU_COLUMN_COUNT] = {0};
    for (size_t place = 1; place <= width; place++) {
        int column = column_by_content(csv, csv_cell(csv, place - 1));
        if (column >= 0) { /* two in MHz could be either clock, so neither is read */
            found.places[column] = times_seen[column]++ ? 0 : place;
        }
    }
    size_t measurements = 0;
    for (int column = 0; column < GPU_FIELD_COUNT; column++) {
        measurements += found.places[column] && column != GPU_THROTTLE_REASONS;
    }
    *unread =
        width - measurements - !!found.places[GPU_TIME] - !!found.places[GPU_THROTTLE_REASONS];
    *layout = found;
    return measurements >= (found.places[GPU_TIME] ? 1U : 2U);
}
