// The SLO, prices and demand in force: the reader's where the view has them, and else the page's own.

import {pagePrices, pageSlo, words} from "./data.js";
import {judgePoint} from "./slo.js";
import * as view from "./view.js";

/**
 * A number that the reader may set, or leave empty for none.
 * @typedef {object} Setting
 * @property {string} key in the view
 * @property {string} label
 * @property {number} usual
 * @property {number} max
 */

const LARGEST = 1e9;

/** @param {number} share */
const inPercent = share => Number((100 * share).toPrecision(12));

/** @type {Record<string, Setting>} */
export const settings = {
    ttft: {key: "ttft", label: "TTFT under (ms)", usual: pageSlo.ttft_ms, max: LARGEST},
    tpot: {key: "tpot", label: "TPOT under (ms)", usual: pageSlo.tpot_ms, max: LARGEST},
    e2e: {key: "e2e", label: "Whole reply under (ms)", usual: pageSlo.e2e_ms, max: LARGEST},
    share: {key: "share", label: "For % of requests", usual: inPercent(pageSlo.attainment), max: 100},
    demand: {key: "demand", label: "Demand (requests/s)", usual: words.demand_rps || NaN, max: LARGEST},
};

/**
 * As SQLite's NOCASE compares.
 * @param {string} hardware
 */
export const folded = hardware => hardware.replace(/[A-Z]/g, letter => letter.toLowerCase());

const usualPrices = new Map(pagePrices.map(price => [folded(price.hardware), price.usd_per_gpu_hour]));

/**
 * @param {string} hardware
 * @returns {Setting}
 */
export function priceSetting(hardware) {
    const usual = usualPrices.get(folded(hardware));
    return {key: `price.${folded(hardware)}`, label: hardware, usual: usual === undefined ? NaN : usual, max: LARGEST};
}

/** @param {Setting} setting */
function isInRange({key, max}) {
    const number = Number(view.get(key));
    return number >= 0 && number <= max;
}

/**
 * A sentence on each setting that the view gives no number in its range; "" if all is well.
 * @param {Setting[]} checked
 */
export const faults = (checked = [...Object.values(settings),
    ...view.keys().filter(key => key.startsWith("price.")).map(key => priceSetting(key.slice("price.".length)))]) =>
    checked.filter(setting => !isInRange(setting))
        .map(({label, max}) => `“${label}” takes a number from 0 to ${max.toLocaleString("en-US")}.`).join(" ");

/**
 * NaN for none. What is no number in its range counts as not set.
 * @param {Setting} setting
 */
export function valueOf(setting) {
    const typed = view.get(setting.key).trim();
    return !view.has(setting.key) || !isInRange(setting) ? setting.usual : typed ? Number(typed) : NaN;
}

/** @returns {import("./data.js").Slo} */
function readSlo() {
    const share = valueOf(settings.share);
    return {
        ttft_ms: valueOf(settings.ttft), tpot_ms: valueOf(settings.tpot), e2e_ms: valueOf(settings.e2e),
        attainment: Number.isNaN(share) || share === settings.share.usual
            ? pageSlo.attainment : Number((share / 100).toPrecision(15)),
    };
}

export const question = {slo: pageSlo, byCost: false, demand: NaN};

/** @type {import("./slo.js").Judgement[]} */
let judgements = [];
/** @type {Map<string, number>} */
const prices = new Map();

/** Call this first whenever the view has changed. */
export function readQuestion() {
    const slo = readSlo();
    judgements = JSON.stringify(slo) === JSON.stringify(question.slo) ? judgements : [];
    prices.clear();
    question.slo = slo;
    question.byCost = view.has("by") ? view.get("by") === "cost" : words.by_cost;
    question.demand = valueOf(settings.demand) || NaN;
}

/** @param {import("./data.js").Point} point */
export function judgement(point) {
    return judgements[point.index] || (judgements[point.index] = judgePoint(point, question.slo));
}

/**
 * Dollars for one of the point's GPUs for an hour.
 * @param {import("./data.js").Point} point
 */
export function priceOf({hardware}) {
    if (!prices.has(hardware)) {
        prices.set(hardware, hardware ? valueOf(priceSetting(hardware)) : NaN);
    }
    return Number(prices.get(hardware));
}

/**
 * "meets", "borderline", "likely", "not proven" or "fails: slow tokens".
 * @param {import("./slo.js").Judgement} judged
 */
export function verdictWords({verdict, borderline, failingLimit}) {
    return verdict === "fails" ? `fails: ${words.breaches[failingLimit]}`
        : verdict === "unsure" ? "not proven"
            : borderline ? "borderline" : verdict;
}

/** "90% of requests succeed with TTFT under 500 ms" */
export function describeSlo() {
    const {ttft_ms: ttft, tpot_ms: tpot, e2e_ms: e2e, attainment} = question.slo;
    const limits = Object.entries({TTFT: ttft, TPOT: tpot, "the whole reply": e2e})
        .filter(([, limit]) => !Number.isNaN(limit)).map(([name, limit]) => `${name} under ${limit} ms`);
    return `${inPercent(attainment)}% of requests succeed${limits.length ? " with " : ""}${limits.join(" and ")}`;
}

/**
 * For a chart's axis: the limit on that figure, if it is a latency that has one.
 * @param {string} name such as "p99_ttft_ms"
 */
export function sloRules(name) {
    return Object.entries(question.slo).filter(([key, at]) => name.endsWith(`_${key}`) && !Number.isNaN(at))
        .map(([, at]) => ({at, label: `SLO ${at} ms`}));
}
