// The data that src/report/page/explorer.c embeds. The queries in sql/queries/page_*.sql say what each field means.

import {groupBy} from "./lists.js";
import {unpack, unpackColumn} from "./packing.js";

/** @typedef {{lines: string[], paper: string, grid: string, faint: string, ink: string, warning: string}} Palette */
/**
 * @typedef {object} Words
 * @property {Record<string, {name: string, why: string, subject: "run" | "repeats" | "log"}>} findings
 * @property {Record<string, string>} breaches
 * @property {Palette} light
 * @property {Palette} dark
 * @property {string[]} marks the character for each style
 * @property {boolean} by_cost
 * @property {number | null} demand_rps
 */

/** @type {{words: Words} & Record<string, import("./packing.js").Packed>} */
const packed = JSON.parse(`${/** @type {HTMLElement} */ (document.getElementById("data")).textContent}`);

export const words = packed.words;

/**
 * A column of the view `points`, by a point's index; empty if no point has it.
 * @param {string} name
 */
export const pointColumn = name => unpackColumn(packed.places.columns[name] ? packed.places : packed.points, name);

/**
 * Finds the rows that have an id in one field.
 * @template {Record<string, number | string>} Row
 * @param {string} table
 * @param {keyof Row} field
 * @param {Row} blank
 * @returns {(id: number) => Row[]}
 */
function lookUp(table, field, blank) {
    const groups = groupBy(unpack(packed[table], blank), row => Number(row[field]));
    return id => groups.get(id) || [];
}

export const runsOf = lookUp("runs", "point_id", {
    run_id: NaN, point_id: NaN, path: "", measured_at: "", unix_s: NaN, seed: NaN, worked: NaN, pace: NaN,
    completed: NaN, failed: NaN, failed_share: NaN, duration_s: NaN, total_output_tokens: NaN,
    past: NaN, doubts: "", stand_in_ttft_ms: NaN, stand_in_tpot_ms: NaN, stand_in_e2e_ms: NaN,
    output_throughput: NaN, total_throughput: NaN, request_throughput: NaN,
    mean_ttft_ms: NaN, std_ttft_ms: NaN, median_ttft_ms: NaN, p90_ttft_ms: NaN, p95_ttft_ms: NaN, p99_ttft_ms: NaN,
    mean_tpot_ms: NaN, std_tpot_ms: NaN, median_tpot_ms: NaN, p90_tpot_ms: NaN, p95_tpot_ms: NaN, p99_tpot_ms: NaN,
    mean_e2e_ms: NaN, std_e2e_ms: NaN, median_e2e_ms: NaN, p90_e2e_ms: NaN, p95_e2e_ms: NaN, p99_e2e_ms: NaN,
});
/** @typedef {ReturnType<typeof runsOf>[number]} Run */

/**
 * A figure of a run by its name; NaN if the run didn't work. Tools write a latency of 0 for "no value".
 * @param {Run} run
 * @param {string} name
 */
export function figureOf(run, name) {
    const figure = Number(/** @type {Record<string, number | string>} */ (run)[name]);
    return !run.worked || (figure === 0 && name.endsWith("_ms")) ? NaN : figure;
}

export const requestsOf = lookUp("requests", "run_id", {
    run_id: NaN, sent: NaN, ok: NaN, complete: NaN, cut: NaN, without_ttft: NaN, without_tpot: NaN, without_e2e: NaN,
    listed: NaN, latencies: "", good: NaN, broke: "",
});
/** @typedef {ReturnType<typeof requestsOf>[number]} Requests */

export const quantilesOf = lookUp("quantiles", "point_id", {point_id: NaN, metric: "", samples: NaN, levels: ""});
export const findingsOf = lookUp("findings", "point_id",
    {point_id: NaN, run_id: NaN, severity: "", code: "", detail: "", path: "", log_path: ""});
export const measures = unpack(packed.measures, {point_id: NaN, name: "", value: NaN});
export const filesOf = lookUp("files", "run_id", {run_id: NaN, path: ""});
export const settingsOf = lookUp("settings", "run_id", {run_id: NaN, document: ""});
export const serverTracesOf = lookUp("server_traces", "run_id", {run_id: NaN, name: "", readings: ""});
export const tracksOf = lookUp("tracks", "point_id", {point_id: NaN, track: NaN});

/** The logs that belong to no run are those of NaN. */
export const gpuLogsOf = lookUp("gpu_logs", "run_id", {log_id: NaN, run_id: NaN, path: "", timed: NaN});
export const gpuTraceOf = lookUp("gpu_traces", "log_id",
    {log_id: NaN, elapsed_s: NaN, sm_mhz: NaN, temperature_c: NaN, power_w: NaN});

export const looseLogs = unpack(packed.loose_logs, {log_path: "", samples: NaN, median_sm_mhz: NaN, max_temp_c: NaN,
    mean_power_w: NaN, thermal_share: NaN, power_cap_share: NaN});

const changeTracks = unpackColumn(packed.change_tracks, "track");
export const changes = unpack(packed.changes, {
    setup: "", metric: "", measured_at: "", commit_id: "", previous_commit_id: "", framework_version: "",
    previous_framework_version: "", before: NaN, after: NaN, change_pct: NaN, verdict: "", settings: "",
}).map((change, index) => ({...change, track: Number(changeTracks[index])}));

export const [pageSlo] = unpack(packed.slo, {ttft_ms: NaN, tpot_ms: NaN, e2e_ms: NaN, attainment: NaN});
/** @typedef {typeof pageSlo} Slo */

export const pagePrices = unpack(packed.prices, {hardware: "", usd_per_gpu_hour: NaN});

const places = unpack(packed.places, {group: "", setup: "", load: "", style: NaN});

/** In the summary's order: by workload, then by rank, then by load. `group` is the model and workload in words. */
export const points = unpack(packed.points, {
    point_id: NaN, series_id: NaN, common_model: "", workload: "", kind: "", hardware: "", gpus: NaN,
    served: NaN, streams: NaN, commit_id: "", framework_version: "", x_name: "", x: NaN, warnings: "",
}).map((point, index) => ({...point, ...places[index], index}));
/** @typedef {typeof points[number]} Point */

export const pointWithId = new Map(points.map(point => [point.point_id, point]));
