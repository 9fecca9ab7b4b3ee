// How a summary suggests that a run's latencies are spread. This is sql/internal/estimates.sql again, and
// tests/cli/test_page_ranking.py holds the two equal.

import {firstKnown} from "./lists.js";

/** For each latency: how many medians the p90 is taken to be, and how far it lies towards the p99. */
const SHAPES = {ttft: [2.5, 0.88], tpot: [1.25, 0.6], e2e: [1.4, 0.78]};

/**
 * The median, p90 and p99; NaN if nothing bears on them.
 * @param {import("./data.js").Run} run
 * @param {keyof SHAPES} latency
 * @param {number} limit
 */
function percentiles(run, latency, limit) {
    const [usualSpread, towardsP99] = SHAPES[latency];
    const [mean, deviation, median, given90, given95, given99] =
        /** @type {const} */ (["mean", "std", "median", "p90", "p95", "p99"])
            .map(statistic => run[`${statistic}_${latency}_ms`] || NaN);
    const standIn = run[`stand_in_${latency}_ms`];
    const relative = (deviation / mean) ** 2;
    const sigma = Math.sqrt(Math.log(1 + relative));
    const p50 = firstKnown(median, mean / Math.sqrt(1 + (relative || 0)),
        firstKnown(given90, given95, given99) / usualSpread,
        latency !== "ttft" || usualSpread * standIn < limit ? standIn : NaN);
    const p90 = Math.max(p50, firstKnown(given90,
        Math.min(mean * Math.exp(1.2816 * sigma - sigma * sigma / 2), firstKnown(given95, given99, Infinity)),
        p50 * (given95 / p50) ** ((1 + towardsP99) / 2), p50 * (given99 / p50) ** towardsP99,
        usualSpread * firstKnown(mean, p50)));
    return [p50, p90, Math.max(p90, firstKnown(given99, firstKnown(given95, p90) * (p90 / p50) ** 0.8))];
}

/**
 * As the view benchdb_spreads describes them.
 * @param {import("./data.js").Run} run
 * @param {keyof SHAPES} latency
 * @param {number} limit
 * @param {number} target
 */
export function spreadOf(run, latency, limit, target) {
    const [p50, p90, p99] = percentiles(run, latency, limit);
    const atTarget = target <= 0.9 ? p50 * (p90 / p50) ** ((target - 0.5) / 0.4)
        : p90 * (p99 / p90) ** ((target - 0.9) / 0.09);
    return {
        latency,
        share: limit <= p50 ? 0.5 * (limit / p50) ** 3
            : limit <= p90 ? 0.5 + 0.4 * Math.log(limit / p50) / Math.log(p90 / p50)
                : limit <= p99 ? 0.9 + 0.09 * Math.log(limit / p90) / Math.log(p99 / p90)
                    : 1 - 0.01 * (p99 / limit) ** 3,
        strain: Math.log(atTarget / limit),
        near: 1.5 * p99 > limit,
    };
}
