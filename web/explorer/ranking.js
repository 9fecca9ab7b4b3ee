// Ranks the curves of each model and workload. This is sql/internal/ranking.sql again, and
// tests/cli/test_page_ranking.py holds the two equal.

import {figureOf, runsOf} from "./data.js";
import {divide, firstKnown, groupBy, known, mean, median, most, order} from "./lists.js";
import {judgement, priceOf, question} from "./question.js";

/** @typedef {import("./data.js").Point} Point */

const MERIT = ["meets", "unsure", "fails"];

/** @param {Point} point */
const loadOf = point => firstKnown(point.x, Infinity);

/**
 * The most throughput among the points that meet the SLO, else among those that may, else the nearest miss.
 * @param {Point} a
 * @param {Point} b
 */
function byMerit(a, b) {
    const [one, other] = [judgement(a), judgement(b)];
    const figure = one.verdict === "fails" ? "low" : "throughput";
    return MERIT.indexOf(one.verdict) - MERIT.indexOf(other.verdict) || order(one[figure], other[figure], -1) ||
        Number(one.high === 0) - Number(other.high === 0) || order(loadOf(a), loadOf(b)) || a.point_id - b.point_id;
}

/**
 * A curve at its best point.
 * @param {Point[]} curve
 */
function enter(curve) {
    const point = curve.reduce((best, other) => byMerit(other, best) < 0 ? other : best);
    const judged = judgement(point);
    const met = judged.verdict === "meets";
    const runs = met ? runsOf(point.point_id) : [];
    const repeats = known(runs.map(run => figureOf(run, "output_throughput")));
    const n = repeats.length;
    const throughput = met ? judged.throughput : NaN;
    const perGpu = throughput / point.gpus;
    const requestThroughput = median(runs.map(run => figureOf(run, "request_throughput")));
    const replicas = Math.trunc(divide(question.demand, requestThroughput) - 1e-9) + 1;
    const unsure = curve.filter(other => judgement(other).verdict === "unsure");
    const unsureLoad = most(unsure.map(loadOf));
    return {
        point, judged, met, n, throughput, perGpu, requestThroughput, replicas,
        variance: divide((mean(repeats.map(x => x * x)) / mean(repeats) / mean(repeats) - 1) * n, n - 1),
        usdPerMillion: divide(priceOf(point) * 1e6 / 3600, perGpu),
        gpusNeeded: replicas * point.gpus,
        usdPerHour: replicas * point.gpus * priceOf(point),
        unsureX: (met && unsureLoad <= loadOf(point)) || unsureLoad === Infinity ? NaN : unsureLoad,
        unsureThroughput: most(unsure.map(other => judgement(other).throughput)),
        atTop: point.x === most(curve.map(loadOf)),
        score: NaN, unsureScore: NaN, rank: NaN, tied: false,
    };
}
/** @typedef {ReturnType<typeof enter>} Entry */

/**
 * Whether the distance from the winner is under 2%, or within the noise of the repeats.
 * @param {Entry} entry
 * @param {Entry} winner
 */
function isNear(entry, winner) {
    const gap = 1 - divide(entry.score, winner.score);
    const noise = divide(firstKnown(entry.variance, winner.variance, 0), entry.n) +
        divide(firstKnown(winner.variance, entry.variance, 0), winner.n);
    return gap < 0.02 || gap * gap <= 6.25 * noise;
}

/** @param {Point[]} points of one model and workload */
function holdContest(points) {
    const entries = [...groupBy(points, point => point.series_id).values()].map(enter);
    const perGpu = question.byCost || entries.some(entry => !Number.isNaN(entry.perGpu));
    for (const entry of entries) {
        const price = question.byCost ? Math.max(priceOf(entry.point), 1e-12) : 1;
        entry.score = entry.throughput / (perGpu ? entry.point.gpus : 1) / price;
        entry.unsureScore = entry.unsureThroughput / (perGpu ? entry.point.gpus : 1) / price;
    }
    entries.sort((a, b) => order(a.score, b.score, -1) || order(a.judged.high, b.judged.high, -1) ||
        order(a.point.setup, b.point.setup));
    const ranked = entries.filter(entry => !Number.isNaN(entry.score));
    ranked.forEach((entry, i) => {
        entry.rank = i && entry.score === ranked[i - 1].score ? ranked[i - 1].rank : i + 1;
    });
    const near = ranked.filter(entry => isNear(entry, ranked[0]));
    near.forEach(entry => {
        entry.tied = near.length > 1;
    });
    return entries;
}

/**
 * The entries of each model and workload, the best first. Only these points take part.
 * @param {Point[]} points
 */
export function rank(points) {
    return [...groupBy(points.filter(point => point.kind === "serving"), point => point.group).values()]
        .map(holdContest);
}
