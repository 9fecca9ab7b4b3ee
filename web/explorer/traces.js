// What the GPUs and the server did during runs, as small charts with a line for each log or run.

import {styled} from "./colouring.js";
import {gpuLogsOf, gpuTraceOf, looseLogs, serverTracesOf} from "./data.js";
import {facts, fill, make, note, part} from "./dom.js";
import {counted, percent, rounded} from "./format.js";
import {pairsOf} from "./packing.js";
import {figure} from "./plot.js";
import {paginate} from "./table.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {ReturnType<typeof gpuLogsOf>[number] & {label: string}} Log */

const LOGS_ON_A_PAGE = 6;
const GPU_READINGS = /** @type {const} */ ([["sm_mhz", "GPU clock, lowest", "MHz"],
    ["temperature_c", "GPU temperature, highest", "°C"], ["power_w", "GPU power, highest", "W"]]);
const SERVER_READINGS = /** @type {const} */ ([["running", "Requests being worked on", "requests", 1],
    ["waiting", "Requests waiting", "requests", 1], ["kv_usage", "Cache (KV pool) in use", "%", 100],
    ["preemptions", "Requests put back, so far", "requests", 1]]);

/**
 * A list of one chart, or of none if there is nothing to draw.
 * @param {string} caption
 * @param {string} unit
 * @param {{label: string, dots: import("./plot.js").Dot[]}[]} traces
 */
function chartOf(caption, unit, traces) {
    const lines = traces.map((trace, index) => ({...trace, colour: styled(index).colour}))
        .filter(line => line.dots.some(dot => !Number.isNaN(dot.y)));
    return !lines.length ? [] : [figure(caption,
        {x: {title: "seconds"}, y: {title: unit, fromZero: unit !== "°C"}, lines, hasLegend: traces.length > 1})];
}

/**
 * @param {Log[]} logs
 * @returns {Child[]}
 */
export function gpuCharts(logs) {
    const untimed = logs.filter(log => !log.timed).length;
    const leftOut = logs.filter(log => log.timed && !gpuTraceOf(log.log_id).length).length;
    const charts = GPU_READINGS.flatMap(([name, caption, unit]) => chartOf(caption, unit, logs.map(log =>
        ({label: log.label, dots: gpuTraceOf(log.log_id).map(slice => ({x: slice.elapsed_s, y: slice[name]}))}))));
    return [
        charts.length > 0 && make("div", {class: "charts"}, ...charts),
        untimed > 0 && note(`Not drawn for lack of times: ${counted(untimed, "GPU log")}.`),
        leftOut > 0 && note(`Left out, since the page has too many: ${counted(leftOut, "GPU log")}.`)];
}

/**
 * @param {{run_id: number, label: string}[]} runs
 * @returns {Child[]}
 */
export function serverCharts(runs) {
    const readings = SERVER_READINGS.map(([name, caption, unit, factor]) => ({caption, unit, traces: runs.flatMap(
        ({run_id: id, label}) => serverTracesOf(id).filter(trace => trace.name === name).map(
            trace => ({label, dots: pairsOf(trace.readings).map(({x, y}) => ({x, y: y * factor}))})))}));
    const charts = readings.flatMap(({caption, unit, traces}) =>
        traces.some(trace => trace.dots.length > 1) ? chartOf(caption, unit, traces) : []);
    const peaks = readings.flatMap(({caption, unit, traces}) => traces.filter(trace => trace.dots.length === 1).map(
        ({label, dots}) => [`${caption}, at most (${label})`, `${rounded(dots[0].y)}${unit === "%" ? "%" : ""}`]));
    return [
        charts.length > 0 && make("div", {class: "charts"}, ...charts),
        peaks.length > 0 && facts(peaks),
        readings.some(({traces}) => traces.some(trace => !trace.dots.length)) &&
            note("Left out, since the page has too many: the server's metrics of a run.")];
}

export const hasLooseLogs = gpuLogsOf(NaN).length > 0;

/** @param {typeof looseLogs[number]} log */
const healthOf = log => facts([
    ["samples", rounded(log.samples)], ["median clock (MHz)", rounded(log.median_sm_mhz)],
    ["hottest (°C)", rounded(log.max_temp_c)], ["mean power of a GPU (W)", rounded(log.mean_power_w)],
    ["slowed by heat", percent(log.thermal_share)], ["at its power limit", percent(log.power_cap_share)],
].filter(([, value]) => value));

/** The GPU logs that belong to no run, and so to no point. */
export function drawLogsTab() {
    const {shown, pager} = paginate(gpuLogsOf(NaN), LOGS_ON_A_PAGE, "Logs");
    fill(part("logs"), [note("These GPU logs belong to no run, so the filters don't apply to them."),
        ...shown.flatMap(log => [make("h3", {}, log.path),
            ...looseLogs.filter(health => health.log_path === log.path).map(healthOf),
            ...gpuCharts([{...log, label: "log"}])]), pager]);
}
