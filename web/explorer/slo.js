// Judges runs and points by an SLO. This is sql/internal/slo.sql again, for a reader without benchdb, and
// tests/cli/test_page_ranking.py holds the two equal.

import {figureOf, pageSlo, requestsOf, runsOf} from "./data.js";
import {spreadOf} from "./estimates.js";
import {divide, firstKnown, least, mean, median, most, sum} from "./lists.js";
import {numbersOf} from "./packing.js";

/** @typedef {import("./data.js").Run} Run */
/** @typedef {import("./data.js").Slo} Slo */

const LATENCIES = /** @type {const} */ (["ttft", "tpot", "e2e"]);
const MANY = 1e6; // requests, where a run doesn't count them
const LEVELS = /** @type {const} */ ([["median", 2], ["p90", 10], ["p95", 20], ["p99", 100]]); // 1 in so many is above

/** @param {Slo} slo */
const limitsOf = slo => [slo.ttft_ms, slo.tpot_ms, slo.e2e_ms];

/**
 * How many of n requests missed a limit, at least and at most, by the run's summary.
 * @param {Run} run
 * @param {typeof LATENCIES[number]} latency
 * @param {number} limit
 * @param {number} n
 */
function misses(run, latency, limit, n) {
    if (Number.isNaN(limit)) {
        return {fewest: 0, most: 0};
    }
    let fewest = 0;
    let atMost = n;
    for (const [statistic, parts] of LEVELS) {
        const level = run[`${statistic}_${latency}_ms`];
        fewest = level >= limit ? Math.max(fewest, Math.floor((n + parts - 1) / parts)) : fewest;
        atMost = level !== 0 && level < limit ? Math.floor((n + parts - 2) / parts) : atMost;
    }
    const average = run[`mean_${latency}_ms`];
    const deviation = run[`std_${latency}_ms`];
    const cantelli = firstKnown(1 / (1 + divide((average - limit) * (average - limit), deviation * deviation)), 1);
    const beyond = n * Math.min(average / limit, cantelli);
    return {
        fewest: average >= limit && n * (1 - cantelli) <= atMost
            ? Math.max(n - Math.trunc(n * cantelli + 1e-6), fewest) : fewest,
        most: average !== 0 && average < limit && beyond >= fewest
            ? Math.min(Math.trunc(beyond + 1e-6), atMost) : atMost,
    };
}

/** @type {Map<number, number[]>} */
const parsedLatencies = new Map();

/**
 * Counts a run's good requests, and those that broke each limit. `good` is NaN where the request data can't tell,
 * and `lacking` says that this is only because the page doesn't hold it.
 * @param {import("./data.js").Requests} requests
 * @param {number[]} limits those that apply to the run
 * @param {Slo} slo
 */
function countRequests(requests, limits, slo) {
    const gaps = [requests.without_ttft, requests.without_tpot, requests.without_e2e];
    const judgeable = !requests.cut && limits.every((limit, i) => Number.isNaN(limit) || !gaps[i]);
    const broke = [0, 0, 0];
    if (!requests.listed) {
        return limitsOf(pageSlo).every((limit, i) => Object.is(limit, limitsOf(slo)[i]))
            ? {good: requests.good, broke: numbersOf(requests.broke), lacking: false}
            : {good: NaN, broke, lacking: judgeable};
    }
    const latencies = parsedLatencies.get(requests.run_id) || numbersOf(requests.latencies).map(us => us / 1000);
    parsedLatencies.set(requests.run_id, latencies);
    let good = 0;
    for (let at = 0; at < latencies.length; at += limits.length) {
        let isGood = 1;
        for (let i = 0; i < limits.length; i++) {
            if (latencies[at + i] >= limits[i]) {
                broke[i]++;
                isGood = 0;
            }
        }
        good += isGood;
    }
    return {good: judgeable ? good : NaN, broke, lacking: false};
}

/**
 * `low` and `high` bound the run's share of good requests.
 * @param {Run} run
 * @param {import("./data.js").Point} point
 * @param {Slo} slo
 */
function judgeRun(run, point, slo) {
    const applies = [point.streams, point.streams, point.served];
    const limits = limitsOf(slo).map((limit, i) => applies[i] ? limit : NaN);
    const n = firstKnown(run.completed, MANY);
    const errors = Number.isNaN(run.completed) && run.failed > 0 ? MANY
        : run.failed || n * run.failed_share / Math.max(1 - run.failed_share, 1e-6) || 0;
    const oneToken = run.total_output_tokens >= 1 && run.total_output_tokens <= run.completed;
    const ownLimits = limits.map((limit, i) => LATENCIES[i] === "tpot" && oneToken ? NaN : limit);
    const missed = LATENCIES.map((latency, i) => misses(run, latency, ownLimits[i], n));
    const [requests] = requestsOf(run.run_id);
    const {good, broke, lacking} = requests && point.served
        ? countRequests(requests, limits, slo) : {good: NaN, broke: [], lacking: false};
    const attainment = requests ? divide(good, requests.sent) : NaN;
    /** @param {number} count */
    const share = count => run.worked ? firstKnown(attainment, divide(count, n + errors)) : 0;
    const low = share(Math.max(n - sum(missed.map(miss => miss.most)), 0));
    const high = share(n - most(missed.map(miss => miss.fewest)));
    const success = !run.worked ? 0 : requests && requests.complete ? requests.ok / requests.sent : n / (n + errors);
    const spreads = LATENCIES.flatMap((latency, i) =>
        Number.isNaN(ownLimits[i]) ? [] : [spreadOf(run, latency, ownLimits[i], slo.attainment)]);
    const estimate = spreads.reduce((product, spread) => product * spread.share, success);
    return {
        run, low, high, success, spreads,
        likeliest: low >= slo.attainment ? low : high < slo.attainment ? high
            : Math.max(low, Math.min(high, estimate)) || 0,
        counted: !Number.isNaN(attainment),
        goodput: run.worked ? divide(good, run.duration_s) : NaN,
        sent: run.completed + (run.failed || 0),
        broke: [run.worked ? Math.max(errors, requests ? requests.sent - requests.ok : 0) : 1e9,
            ...missed.map((miss, i) => Math.max(miss.fewest, broke[i] || 0))],
        lacking,
    };
}

/**
 * What broke at a point that fails.
 * @param {ReturnType<typeof judgeRun>[]} judged
 * @param {number} target
 */
function failingLimit(judged, target) {
    const causes = ["errors", ...LATENCIES];
    const counts = causes.map((_, i) => sum(judged.map(run => run.broke[i])));
    return least(judged.map(run => run.high)) >= target ? "rate" : causes[counts.indexOf(most(counts))];
}

/**
 * By the medians of its recent repeats.
 * @param {import("./data.js").Point} point
 * @param {Slo} slo
 */
export function judgePoint(point, slo) {
    const all = runsOf(point.point_id).map(run => judgeRun(run, point, slo));
    const judged = all.filter(({run}) => !run.past);
    const runs = judged.map(({run}) => run);
    const [lows, highs] = [judged.map(run => run.low), judged.map(run => run.high)];
    const [low, high, pace] = [median(lows), median(highs), median(runs.map(run => run.pace))];
    const target = slo.attainment;
    const sent = sum(judged.map(run => run.sent));
    /** @param {number} share whether the target lies in its 95% Wilson interval */
    const nearTarget = share => (share - target) * (share - target) * sent <= 3.8415 * target * (1 - target);
    const lacking = judged.some(run => run.lacking);
    const verdict = high < target || pace < 1 ? "fails" : pace < 2 ? "unsure" : low >= target ? "meets"
        : !lacking && median(judged.map(run => run.likeliest)) >= target ? "likely" : "unsure";
    const spreads = judged.filter(({run}) => run.worked).flatMap(run => run.spreads);
    return {
        verdict, low, high, pace, runs,
        succeeds: median(judged.map(run => run.success)) >= target,
        strains: LATENCIES.map(latency => mean(spreads.filter(one => one.latency === latency).map(one => one.strain))),
        borderline: point.served > 0 && verdict === "meets" && ((most(lows) >= target && least(highs) < target) ||
            (nearTarget(mean(lows)) && nearTarget(mean(highs)) &&
                judged.some(run => run.high < 1 || run.spreads.some(spread => spread.near)))),
        failingLimit: verdict === "fails" ? failingLimit(judged, target) : "",
        basis: judged.every(run => run.counted) ? "requests" : "summary",
        throughput: median(runs.map(run => figureOf(run, "output_throughput") || NaN)),
        goodput: median(all.map(run => run.goodput)),
        lacking,
        undecided: lacking && verdict === "unsure" && pace >= 2, // benchdb itself would know
    };
}
/** @typedef {ReturnType<typeof judgePoint>} Judgement */
