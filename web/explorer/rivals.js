// Who takes part in a contest, by which figure, and which points are set aside. This is sql/internal/rivals.sql and
// the start of ranking.sql again, and tests/cli/test_page_ranking.py holds them equal.

import {figureOf, runsOf} from "./data.js";
import {groupBy, known, least, most} from "./lists.js";
import {judgement} from "./question.js";

/** @typedef {import("./data.js").Point} Point */

/** In the order of preference. */
const FIGURES = ["output_throughput", "total_throughput", "request_throughput", "median_intvty", "mean_intvty",
    "median_e2e_ms", "mean_e2e_ms", "median_ttft_ms", "mean_ttft_ms"];

/** @type {Record<string, string>} */
export const PER_GPU = {output_throughput: "output_tput_per_cluster_gpu", total_throughput: "tput_per_gpu"};

/**
 * NaN for 0.
 * @param {import("./data.js").Run} run
 * @param {string} figure one of FIGURES
 */
export const valueOf = (run, figure) => (figure.endsWith("_intvty")
    ? 1000 / figureOf(run, figure.replace("intvty", "tpot_ms")) : figureOf(run, figure)) || NaN;

/** @param {Point[]} curve */
const allRuns = curve => curve.flatMap(point => runsOf(point.point_id));

/** @param {Point[]} curve */
const versionOf = ([point]) => JSON.stringify([point.commit_id, point.framework_version]);

/** @param {Point[]} curve */
const lastTime = curve =>
    curve[0].commit_id || curve[0].framework_version ? most(allRuns(curve).map(run => run.unix_s)) : NaN;

/**
 * Of a set-up's commits and versions, only the latest.
 * @param {Point[]} points of one model, workload and kind
 */
export function findRivals(points) {
    const curves = [...groupBy(points, point => point.series_id).values()];
    return [...groupBy(curves, ([point]) => point.setup).values()].flatMap(history => {
        const times = history.map(lastTime);
        const newest = history[times.indexOf(most(times))];
        return history.filter((curve, i) => Number.isNaN(times[i]) || versionOf(curve) === versionOf(newest));
    });
}

/**
 * The first figure that most rivals have, and whether it is divided by their GPUs.
 * @param {Point[][]} rivals
 */
export function usualFigure(rivals) {
    const counts = FIGURES.map(figure =>
        rivals.filter(curve => allRuns(curve).some(run => valueOf(run, figure) > 0)).length);
    const figure = FIGURES[counts.indexOf(most(counts))];
    const gpus = known(rivals.map(([point]) => point.gpus));
    return {figure, perGpu: figure in PER_GPU && (gpus.length === rivals.length || least(gpus) < most(gpus))};
}

/** @param {Point} point */
const doubtsOf = point => new Set(judgement(point).runs.flatMap(run => run.doubts ? run.doubts.split(" ") : []));

/**
 * A doubt sets a point aside, unless most rivals share it, or all points of a curve without rivals.
 * @param {Point[][]} rivals
 */
export function setAside(rivals) {
    const points = rivals.flat();
    const doubts = points.flatMap(point => [...doubtsOf(point)].map(code => ({point, code})));
    const doubted = groupBy(doubts, one => one.code);
    return new Set([...doubted.values()].map(group => group.map(one => one.point)).filter(sharing => rivals.length > 1
        ? 2 * new Set(sharing.map(point => point.series_id)).size <= rivals.length
        : sharing.length < points.length).flat());
}
