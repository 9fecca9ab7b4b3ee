// Ranks the curves of each model and workload. This is sql/internal/entries.sql and ranking.sql again,
// and tests/cli/test_page_ranking.py holds the two equal.

import {divide, firstKnown, groupBy, known, least, mean, median, most, order} from "./lists.js";
import {judgement, priceOf, question} from "./question.js";
import {PER_GPU, findRivals, setAside, usualFigure, valueOf} from "./rivals.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {{figure: string, perGpu: boolean, aside: Set<Point>}} Rules */

/** @type {Record<string, number>} */
const STANDING = {meets: 0, likely: 0, unsure: 1, fails: 2};

/**
 * A point with its score. `merit` is the score with the sign that makes higher better.
 * @param {Point} point
 * @param {Rules} rules
 */
function score(point, {figure, perGpu, aside}) {
    const judged = judgement(point);
    const values = judged.runs.map(run => valueOf(run, question.byCost ? "output_throughput" : figure));
    const usdPerMillion = divide(priceOf(point) * 1e6 / 3600, judged.throughput / point.gpus);
    const value = question.byCost ? usdPerMillion : median(values.map(one => one / (perGpu ? point.gpus : 1)));
    return {
        point, judged, usdPerMillion, value, repeats: known(values), believed: !aside.has(point),
        load: firstKnown(point.x, Infinity), merit: question.byCost || figure.endsWith("_ms") ? -value : value,
    };
}
/** @typedef {ReturnType<typeof score>} Scored */

/**
 * The best score among the points that meet the SLO or likely do, else among those that may, else the nearest miss.
 * @param {Scored} a
 * @param {Scored} b
 */
function byMerit(a, b) {
    const [one, other] = [a.judged, b.judged];
    return Number(b.believed) - Number(a.believed) || STANDING[one.verdict] - STANDING[other.verdict] ||
        (one.verdict === "fails" ? order(one.low, other.low, -1)
            : order(a.merit, b.merit, -1) || order(one.throughput, other.throughput, -1)) ||
        Number(one.high === 0) - Number(other.high === 0) || order(a.load, b.load) ||
        a.point.point_id - b.point.point_id;
}

/**
 * Where the first latency reaches its limit between two loads, and the score there.
 * @param {Scored} here
 * @param {Scored | undefined} next
 */
function estimateLimit(here, next) {
    if (!next || !STANDING[next.judged.verdict] || !(here.load > 0 && next.load < Infinity)) {
        return {estimatedX: NaN, estimatedScore: NaN};
    }
    const x = least(here.judged.strains.map((strain, i) => !(next.judged.strains[i] > 0) ? NaN
        : here.load * (next.load / here.load) ** (strain >= 0 ? 0 : strain / (strain - next.judged.strains[i]))));
    const [from, to] = [here, next].map(one => one.value > 0 ? one.load / one.value : NaN);
    return {estimatedX: x, estimatedScore: x / (from + (to - from) * (x - here.load) / (next.load - here.load))};
}

/**
 * A curve at its best point.
 * @param {Point[]} curve
 * @param {Rules} rules
 */
function enter(curve, rules) {
    const lined = curve.map(point => score(point, rules)).sort(byMerit);
    const [{point, judged, believed, load, repeats, ...best}] = lined;
    const trusted = lined.filter(one => one.believed);
    const undecided = trusted.some(one =>
        one.judged.undecided && (STANDING[judged.verdict] > 0 || one.merit >= best.merit));
    const met = believed && !undecided && !STANDING[judged.verdict];
    const [proven] = trusted.filter(one => one.judged.verdict === "meets")
        .sort((a, b) => order(a.merit, b.merit, -1) || order(a.load, b.load));
    const [next] = trusted.filter(one => met && one.load > load)
        .sort((a, b) => order(a.load, b.load) || a.point.point_id - b.point.point_id);
    const unsure = trusted.filter(one => one.judged.verdict === "unsure");
    const unsureLoad = most(unsure.map(one => one.load));
    const throughput = met ? judged.throughput : NaN;
    const requestThroughput = met ? median(judged.runs.map(run => valueOf(run, "request_throughput"))) : NaN;
    const replicas = Math.trunc(divide(question.demand, requestThroughput) - 1e-9) + 1;
    const count = repeats.length;
    return {
        point, judged, believed, undecided, met, throughput, requestThroughput, replicas,
        figure: question.byCost ? "usd_per_m_output_tokens" : rules.perGpu ? PER_GPU[rules.figure] : rules.figure,
        n: judged.runs.filter(run => run.worked).length,
        variance: divide((mean(repeats.map(x => x * x)) / mean(repeats) / mean(repeats) - 1) * count, count - 1),
        perGpu: throughput / point.gpus,
        usdPerMillion: met ? best.usdPerMillion : NaN,
        gpusNeeded: replicas * point.gpus,
        usdPerHour: replicas * point.gpus * priceOf(point),
        unsureX: (met && unsureLoad <= load) || unsureLoad === Infinity ? NaN : unsureLoad,
        provenX: proven ? proven.point.x : NaN,
        ...estimateLimit(lined[0], next),
        atTop: point.x === most(trusted.map(one => one.load)),
        score: met ? best.value : NaN,
        merit: met ? best.merit : NaN,
        unsureMerit: most(unsure.map(one => one.merit)),
        freeMerit: most(trusted.filter(one => one.judged.succeeds).map(one => one.merit)),
        rank: NaN, rankWithoutSlo: NaN, tied: false,
    };
}
/** @typedef {ReturnType<typeof enter>} Entry */

/**
 * Whether the distance from the winner is under 2%, or within the noise of the repeats.
 * @param {Entry} entry
 * @param {Entry} winner
 */
function isNear(entry, winner) {
    const gap = Math.abs(entry.score - winner.score) / Math.max(entry.score, winner.score) || 0;
    const noise = divide(firstKnown(entry.variance, winner.variance, 0), entry.n) +
        divide(firstKnown(winner.variance, entry.variance, 0), winner.n);
    return gap < 0.02 || gap * gap <= 6.25 * noise;
}

/**
 * The rank of each merit, which equal ones share.
 * @param {number[]} merits
 */
function ranksOf(merits) {
    const places = new Map(known(merits).sort((a, b) => a - b).map((merit, i, all) => [merit, all.length - i]));
    return merits.map(merit => places.get(merit) || NaN);
}

/** @param {Point[]} points of one model, workload and kind */
function holdContest(points) {
    const rivals = findRivals(points);
    const rules = {...usualFigure(rivals), aside: setAside(rivals)};
    const entries = rivals.map(curve => enter(curve, rules));
    const isKnown = !entries.some(entry => entry.undecided);
    const ranks = ranksOf(entries.map(one => isKnown ? one.merit : NaN));
    const freeRanks = ranksOf(entries.map(one => one.freeMerit));
    entries.forEach((entry, i) => Object.assign(entry, {rank: ranks[i], rankWithoutSlo: freeRanks[i]}));
    entries.sort((a, b) => order(a.rank, b.rank) || order(a.rankWithoutSlo, b.rankWithoutSlo) ||
        order(a.judged.high, b.judged.high, -1) || order(a.point.setup, b.point.setup));
    const near = entries.filter(entry => !Number.isNaN(entry.rank) && isNear(entry, entries[0]));
    near.forEach(entry => {
        entry.tied = near.length > 1;
    });
    return entries;
}

/**
 * The entries of each model, workload and kind, the best first. Only these points take part.
 * @param {Point[]} points
 */
export const rank = points => [...groupBy(points, point => point.group).values()].map(holdContest);

/**
 * Under the names that `benchdb best` gives them.
 * @param {Entry} entry
 */
export const recordOf = ({point, judged, ...entry}) => ({
    model: point.common_model, workload: point.workload, setup: point.setup, series_id: point.series_id,
    hardware: point.hardware, gpus: point.gpus, rank: entry.rank,
    tied: Number.isNaN(entry.rank) ? NaN : Number(entry.tied), x: entry.met ? point.x : NaN,
    request_throughput: entry.requestThroughput, output_throughput: entry.throughput,
    output_tput_per_cluster_gpu: entry.perGpu, basis: judged.basis, warnings: point.warnings,
    usd_per_m_output_tokens: entry.usdPerMillion, replicas: entry.replicas, gpus_needed: entry.gpusNeeded,
    usd_per_hour: entry.usdPerHour, x_name: point.x_name,
    verdict: !entry.believed ? "doubted" : entry.undecided ? "unsure"
        : judged.borderline ? "borderline" : judged.verdict,
    unsure_x: entry.unsureX, failing_limit: judged.failingLimit, figure: entry.figure, score: entry.score,
    proven_x: entry.provenX, estimated_x: entry.estimatedX, estimated_score: entry.estimatedScore,
    rank_without_slo: entry.rankWithoutSlo, kind: point.kind,
});
