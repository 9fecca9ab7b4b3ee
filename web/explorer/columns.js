// What can be shown of a point: its labels and figures, each with plain words for it.

import {measures, pointColumn, points, runsOf} from "./data.js";
import {dollars, percent, rounded, warningNames} from "./format.js";
import {divide, groupBy, isUnknown} from "./lists.js";
import {judgement, priceOf, verdictWords} from "./question.js";

/** @typedef {import("./data.js").Point} Point */
/**
 * @typedef {object} Column
 * @property {string} name as in the view `points`
 * @property {string} title
 * @property {string} unit
 * @property {string} help
 * @property {boolean} isLabel
 * @property {boolean} isNumeric
 * @property {(point: Point) => number | string} value
 * @property {(value: number | string) => string} show
 */

const LABELS = {
    common_model: "model", workload: "workload", setup: "set-up", hardware: "hardware", framework: "engine",
    precision: "precision", gpus: "GPUs", load: "load", verdict: "SLO", warnings: "warnings", profile: "profile",
    sweep: "sweep", config: "configuration", variant: "other settings", tool: "benchmark tool", kind: "kind of run",
    date: "last measured", commit_id: "commit", framework_version: "engine version", dataset: "dataset",
    input_length: "input tokens", output_length: "output tokens", depth: "context depth",
    isl: "input tokens asked for", osl: "output tokens asked for",
    concurrency: "requests at once", request_rate: "offered requests/s",
    batch_size: "batch size", tp: "tensor parallel", pp: "pipeline parallel", ep: "expert parallel",
    dp: "data parallel", dp_attention: "data-parallel attention", kv_pool_tokens: "KV pool tokens",
    prefill_gpus: "prefill GPUs", prefill_workers: "prefill workers", prefill_tp: "prefill tensor parallel",
    prefill_ep: "prefill expert parallel", prefill_dp: "prefill data parallel",
    decode_gpus: "decode GPUs", decode_workers: "decode workers", decode_tp: "decode tensor parallel",
    decode_ep: "decode expert parallel", decode_dp: "decode data parallel",
};

export const LATENCIES = {
    ttft: {title: "TTFT", help: "the time to a reply's first token"},
    tpot: {title: "TPOT", help: "the time per output token, after the first"},
    itl: {title: "chunk gap", help: "the gap between two streamed pieces of a reply"},
    e2e: {title: "whole reply", help: "the time from sending a request to its last token"},
};
const STATISTICS = {
    median: "half of the requests were faster", mean: "the average", p90: "90% were faster", p95: "95% were faster",
    p99: "99% were faster",
};

/** Name, title, unit and help. */
const FIGURES = [
    ["output_tput_per_cluster_gpu", "output per GPU", "tokens/s", "output tokens a second, over all GPUs"],
    ["output_throughput", "output", "tokens/s", "output tokens a second, for all users together"],
    ["median_intvty", "interactivity", "tokens/s per user", "how fast the median user sees tokens arrive"],
    ["goodput_rps", "goodput", "requests/s", "requests a second that succeeded within the SLO"],
    ["usd_per_m_output_tokens", "cost", "1M output tokens", "dollars for a million output tokens, at full use"],
    ["request_throughput", "requests served", "requests/s", "requests that were completed each second"],
    ["total_throughput", "input and output", "tokens/s", "input and output tokens a second"],
    ["tput_per_gpu", "input and output per GPU", "tokens/s", "input and output tokens a second, over all GPUs"],
    ["output_tput_per_gpu", "output per decode GPU", "tokens/s", "leaves out any GPUs that only read prompts"],
    ["input_tput_per_gpu", "input per prefill GPU", "tokens/s", "leaves out any GPUs that only write replies"],
    ...Object.entries(LATENCIES).flatMap(([latency, {title, help}]) => Object.entries(STATISTICS).map(
        ([statistic, meaning]) =>
            [`${statistic}_${latency}_ms`, `${title} ${statistic}`, "ms", `${help}; ${meaning}`])),
    ["x", "load as a number", "", "requests at once, requests a second or the batch size, as the curve has it"],
    ["n", "repeats", "", "the runs of the point that worked"],
    ["completed", "all completed requests", "", "over all repeats"],
    ["failed", "all failed requests", "", "over all repeats"],
    ["accept_length", "accepted per step", "tokens", "tokens that a step of speculative decoding gave"],
    ["per_utt_ms", "per utterance", "ms", "the time of a batch, shared out over its inputs"],
    ["speedup", "speedup", "×", "over the smallest batch"],
    ["realtime_factor", "real-time factor", "×", "seconds of audio that a second gets through"],
    ["joules_per_output_token", "energy", "J an output token", "of the GPU boards alone, from the GPU log"],
    ["median_sm_mhz", "GPU clock", "MHz", "the median in the GPU log"],
    ["max_temp_c", "hottest GPU", "°C", "the highest temperature in the GPU log"],
    ["thermal_share", "slowed by heat", "", "the share of the GPU log in which heat held the clock down"],
];

const perGpu = pointColumn("output_tput_per_cluster_gpu");
const dates = points.map(point => runsOf(point.point_id).reduce(
    (last, run) => run.measured_at > last ? run.measured_at : last, "").slice(0, 10));
const warnings = points.map(point => warningNames(point.warnings));

/**
 * The columns that are worked out here: each with the stored one without which it would be empty.
 * @type {Map<string, [(number | string)[], (point: Point) => number | string]>}
 */
const COMPUTED = new Map([
    ["verdict", [points.map(point => point.served > 0 ? "yes" : ""), point => verdictWords(judgement(point))]],
    ["date", [dates, point => dates[point.index]]],
    ["warnings", [warnings, point => warnings[point.index]]],
    ["goodput_rps", [pointColumn("goodput_rps"), point => judgement(point).goodput]],
    ["usd_per_m_output_tokens", [perGpu, point => divide(priceOf(point) * 1e6 / 3600, Number(perGpu[point.index]))]],
]);

/** @type {Map<string, (number: number) => string>} */
const FORMATS = new Map([["usd_per_m_output_tokens", dollars], ["thermal_share", percent]]);

/**
 * A list of one, or of none if no point has the column.
 * @param {string[]} description
 * @param {boolean} isLabel
 * @returns {Column[]}
 */
function define([name, title, unit = "", help = ""], isLabel) {
    const [stored, compute] = COMPUTED.get(name) || [pointColumn(name), undefined];
    const sample = stored.find(value => !isUnknown(value));
    const format = FORMATS.get(name) || (isLabel ? String : rounded);
    return sample === undefined ? [] : [{
        name, title, unit, help, isLabel,
        isNumeric: typeof sample === "number",
        value: compute || (point => stored[point.index]),
        show: value => isUnknown(value) ? "" : typeof value === "number" ? format(value) : value,
    }];
}

export const labels = Object.entries(LABELS).flatMap(label => define(label, true));
const usualFigures = FIGURES.flatMap(figure => define(figure, false));

/** @type {Column[]} The owner's own figures, under their files' names. */
const ownFigures = [...groupBy(measures, measure => measure.name)]
    .filter(([name]) => ![...labels, ...usualFigures].some(column => column.name === name))
    .map(([name, rows]) => {
        const values = new Map(rows.map(row => [row.point_id, row.value]));
        return {name, title: name, unit: "", help: "", isLabel: false, isNumeric: true,
            value: point => Number(values.get(point.point_id)), show: value => rounded(Number(value))};
    });

export const figures = [...usualFigures, ...ownFigures];
export const columns = [...figures, ...labels];

/**
 * Those of these names that there are.
 * @param {string[]} names
 */
export const columnsNamed = (...names) => names.flatMap(name => columns.filter(column => column.name === name));

/**
 * @param {Column} column
 * @param {Point} point
 */
export const textOf = (column, point) => column.show(column.value(point));

/** @param {Column} column */
export const titleOf = column => column.unit ? `${column.title} (${column.unit})` : column.title;

/**
 * What the figures among them mean, in sentences.
 * @param {Column[]} shown
 */
export const explain = shown => shown.filter(column => column.help)
    .map(column => `${column.title[0].toUpperCase()}${column.title.slice(1)}: ${column.help}.`).join(" ");
