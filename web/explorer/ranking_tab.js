// The ranking of the selected points, under the SLO, prices and demand that the reader types in.

import {button, fill, make, note, part, small} from "./dom.js";
import {counted, dollars, rounded, warningNames} from "./format.js";
import {medium} from "./medium.js";
import {faults, judgement, question} from "./question.js";
import {rank, recordOf} from "./ranking.js";
import {describeForm, drawForm} from "./ranking_form.js";
import {remark, tell} from "./ranking_words.js";
import {saveCsv} from "./save.js";
import {makeTable, paginate, pointButton, withContent} from "./table.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {import("./ranking.js").Entry} Entry */

const ROWS_ON_A_PAGE = 60;

/** @type {Record<string, string>} The figures that may rank, and have no column of their own. */
const FIGURE_WORDS = {
    tput_per_gpu: "total tokens/s per GPU", total_throughput: "total tokens/s",
    median_intvty: "tokens/s per user", mean_intvty: "tokens/s per user", median_e2e_ms: "ms a reply",
    mean_e2e_ms: "ms a reply", median_ttft_ms: "ms to the first token", mean_ttft_ms: "ms to the first token",
};

/** @type {Record<string, string>} Those that have one. */
const OWN_COLUMNS = {
    output_tput_per_cluster_gpu: "output tokens/s per GPU", output_throughput: "output tokens/s",
    request_throughput: "requests/s", usd_per_m_output_tokens: "1M output tokens",
};

/**
 * A set-up's best figure at any load, where the SLO keeps it from that.
 * @param {Entry} entry
 */
function freeScore({merit, freeMerit, figure}) {
    return Number.isNaN(freeMerit) || freeMerit === merit ? [] : [
        (question.byCost ? dollars : rounded)(Math.abs(freeMerit)),
        small(FIGURE_WORDS[figure] || OWN_COLUMNS[figure] || "")];
}

/** @type {import("./table.js").Field<Entry>[]} */
const FIELDS = [
    {title: "set-up", cell: entry =>
        [pointButton(entry.point, !Number.isNaN(entry.rank) && make("span", {class: "rank"}, `${entry.rank}. `))]},
    {title: "load", cell: entry => [entry.point.load]},
    {title: "ranked by", kind: "words", cell: entry => [FIGURE_WORDS[entry.figure] && !Number.isNaN(entry.score)
        ? `${rounded(entry.score)} ${FIGURE_WORDS[entry.figure]}` : ""]},
    {title: "output per GPU", unit: "tokens/s", kind: "n", cell: entry => [rounded(entry.perGpu)]},
    {title: "output", unit: "tokens/s", kind: "n", cell: entry => [rounded(entry.throughput)]},
    {title: "served", unit: "requests/s", kind: "n", cell: entry => [rounded(entry.requestThroughput)]},
    {title: "cost", unit: "1M output tokens", kind: "n", cell: entry => [dollars(entry.usdPerMillion)]},
    {title: "replicas", kind: "n", cell: entry => [rounded(entry.replicas)]},
    {title: "GPUs", unit: "needed", kind: "n", cell: entry => [rounded(entry.gpusNeeded)]},
    {title: "cost", unit: "an hour", kind: "n", cell: entry => [dollars(entry.usdPerHour)]},
    {title: "without the SLO", kind: "n", cell: freeScore},
    {title: "remark", kind: "words flag", cell: entry => [remark(entry)]},
    {title: "warnings", kind: "words warning flag", cell: entry => [warningNames(entry.point.warnings)]},
];

/** @param {Entry[]} entries */
function saveRanking(entries) {
    const records = entries.map(recordOf);
    saveCsv("ranking.csv", [Object.keys(records[0]), ...records.map(record => Object.values(record))]);
}

/** @param {Point[]} points */
export function drawRankingTab(points) {
    drawForm(points);
    const contests = faults() ? [] : rank(points);
    const entries = contests.flat();
    const sentences = new Map(contests.map(contest => [contest[0].point.group, tell(contest)]));
    const {shown, pager} = paginate(entries, ROWS_ON_A_PAGE, "Set-ups");
    const lacking = points.filter(point => judgement(point).lacking).length;
    const nothing = faults() ? "Nothing is ranked until that is put right." : "Nothing to rank.";
    fill(part("ranking"), !entries.length ? [note(nothing)] : [
        medium.isPaper && note(describeForm()),
        lacking > 0 && make("p", {class: "warning"}, `The requests of ${counted(lacking, "point")} were too many for ` +
            "this page, so under your limits they are judged by their summaries. Where those don't decide, " +
            "no winner is named."),
        makeTable(withContent(FIELDS, shown), shown, ({point}) => [point.group, `${sentences.get(point.group)}`]),
        pager,
        note("Only the points that your filters leave take part. A replica is one copy of a set-up. With a " +
            "demand, the table says how many it takes, with no margin for peaks."),
        make("div", {class: "controls"}, button("save", () => saveRanking(entries), "Save ranking"))]);
}
