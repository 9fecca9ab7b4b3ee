// The ranking of the selected points, under the SLO, prices and demand that the reader types in.

import {button, fill, find, make, note, offer, part} from "./dom.js";
import {counted, dollars, rounded, warningNames} from "./format.js";
import {groupBy, order} from "./lists.js";
import {medium} from "./medium.js";
import {faults, folded, judgement, priceSetting, question, settings, valueOf, verdictWords} from "./question.js";
import {rank, recordOf} from "./ranking.js";
import {saveCsv} from "./save.js";
import {makeTable, paginate, pointButton, withContent} from "./table.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {import("./ranking.js").Entry} Entry */

const ROWS_ON_A_PAGE = 60;
const MOST_NAMED = 4;
const CLOSE = 1.1; // a lead under this is worth a second run

const form = find("assumptions", HTMLFormElement);
const by = make("select", {name: "by"});
const priceFields = make("div", {class: "controls fields prices", role: "group", "aria-label": "Prices"});

/** @type {Map<string, HTMLLabelElement>} */
const fields = new Map();

/**
 * A number field has the value "" also when it holds what is no number.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
const typedIn = field => field.validity.badInput ? "?" : field.value;

/**
 * A field is made once, and is left alone while the reader types in it.
 * @param {import("./question.js").Setting} setting
 */
function fieldFor(setting) {
    const field = fields.get(setting.key) || make("label", {}, setting.label,
        make("input", {type: "number", name: setting.key, min: "0", max: `${setting.max}`, step: "any"}));
    const input = /** @type {HTMLInputElement} */ (field.lastChild);
    const isFaulty = faults([setting]) !== "";
    input.setAttribute("aria-invalid", `${isFaulty}`);
    fields.set(setting.key, field);
    if (document.activeElement !== input || !view.has(setting.key) || view.get(setting.key) !== typedIn(input)) {
        const value = isFaulty ? Number(view.get(setting.key)) : valueOf(setting);
        input.value = Number.isFinite(value) ? `${value}` : "";
    }
    return field;
}

/** @param {Point[]} points */
function drawForm(points) {
    Object.values(settings).forEach(fieldFor);
    offer(by, [["throughput", "output per GPU"], ["cost", "cost of a token"]], question.byCost ? "cost" : "throughput");
    const hardware = [...groupBy(points.filter(point => point.hardware), point => point.hardware).keys()];
    const wanted = [...new Set(hardware.map(folded))].sort(order).map(name => fieldFor(priceSetting(name)));
    if (wanted.length !== priceFields.children.length || wanted.some((field, i) => field !== priceFields.children[i])) {
        fill(priceFields, wanted);
    }
}

/** The form in words, for paper. */
function describeForm() {
    const prices = [...priceFields.querySelectorAll("input")].filter(input => input.value)
        .map(input => `${input.name.replace("price.", "")} ${dollars(Number(input.value))}`);
    return [`Ranked by ${by.selectedOptions[0].text}.`, question.demand > 0 && `Demand: ${question.demand} requests/s.`,
        prices.length > 0 && `A GPU for an hour: ${prices.join(", ")}.`].filter(Boolean).join(" ");
}

/**
 * What keeps a set-up that meets the SLO from a score; "" for nothing.
 * @param {Entry} entry
 */
const lackOf = entry => !entry.met || !Number.isNaN(entry.score) ? ""
    : Number.isNaN(entry.point.gpus) && !entry.figure.endsWith("_throughput") ? "no GPU count"
        : question.byCost && !Number.isNaN(entry.throughput) ? "no price" : "no figure";

/** @param {Entry[]} entries */
function nameSome(entries) {
    const names = entries.slice(0, MOST_NAMED).map(entry => entry.point.setup).join(", ");
    return entries.length > MOST_NAMED ? `${names} and ${entries.length - MOST_NAMED} more` : names;
}

/** @param {Entry} entry */
function remark(entry) {
    if (entry.undecided) {
        return "too many requests to judge here";
    }
    const isUnsized = entry.met && question.demand > 0 && Number.isNaN(entry.replicas);
    return [entry.tied && "tied", verdictWords(entry.judged) !== "meets" && verdictWords(entry.judged),
        lackOf(entry),
        !entry.believed && "set aside for its warning",
        !Number.isNaN(entry.rank) && entry.point.served > 0 && entry.atTop && "may take more load",
        entry.estimatedX > entry.point.x && `limit estimated near ${Number(entry.estimatedX.toPrecision(2))}`,
        isUnsized && "no requests/s to size it by",
    ].filter(Boolean).join(", ");
}

/**
 * The winner, its margin, and what could overturn it.
 * @param {Entry[]} entries
 */
function tell(entries) {
    const [winner] = entries;
    const rival = entries.find(entry => entry !== winner && !entry.tied && !Number.isNaN(entry.rank));
    const isLower = winner.merit < 0;
    const lead = rival ? (winner.score / rival.score) ** (isLower ? -1 : 1) : NaN;
    const open = entries.filter(entry => entry.unsureMerit > winner.merit).length;
    const ties = entries.filter(entry => entry.tied && entry !== winner).length;
    const without = winner.rankWithoutSlo === 1 ? ` Without limits on latency, ${winner.point.setup} leads.` : "";
    const undecided = entries.filter(entry => entry.undecided);
    if (undecided.length) {
        return `This page can't name a winner under your limits, since it lacks the requests of ${
            nameSome(undecided)}. benchdb best can.`;
    }
    const unranked = [...groupBy(entries.filter(lackOf), lackOf)]
        .map(([lack, some]) => `Not ranked, with ${lack}: ${nameSome(some)}.`).join(" ");
    const load = [winner.point.load, winner.requestThroughput > 0 && `serving ${rounded(winner.requestThroughput)} ` +
        "requests/s"].filter(Boolean).join(", ");
    return Number.isNaN(winner.rank)
        ? unranked ? `No set-up can be ranked. ${unranked}`
            : `No set-up is shown to meet the SLO.${without}`
        : [`${winner.point.setup} is ${question.byCost ? "the cheapest" : "the best"}${
            unranked && " of those that can be ranked"} (${load}).`, unranked,
            ties > 0 && `It is tied with ${counted(ties, "other")}.`,
            rival && Number.isFinite(lead) && `It ${isLower
                ? `${question.byCost ? "costs" : "takes"} ${Math.round(100 - 100 / lead)}% less`
                : `serves ${Math.round(100 * lead - 100)}% more`} than ${rival.point.setup}.`,
            rival && !ties && lead < CLOSE && Math.min(winner.n, rival.n) < 2 &&
                "So small a lead needs repeats to be sure.",
            rival && winner.figure.endsWith("_throughput") && Number.isNaN(winner.point.gpus) &&
                "Its GPU count is unknown, so it may lead by its size alone.",
            open > 0 && `${counted(open, "set-up")} might do better at a load that is not proven.`,
        ].filter(Boolean).join(" ");
}

/** @type {Record<string, string>} The figures that may rank, and have no column of their own. */
const FIGURE_WORDS = {
    tput_per_gpu: "total tokens/s per GPU", total_throughput: "total tokens/s",
    median_intvty: "tokens/s per user", mean_intvty: "tokens/s per user", median_e2e_ms: "ms a reply",
    mean_e2e_ms: "ms a reply", median_ttft_ms: "ms to the first token", mean_ttft_ms: "ms to the first token",
};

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
    {title: "remark", kind: "words flag", cell: entry => [remark(entry)]},
    {title: "warnings", kind: "words warning flag", cell: entry => [warningNames(entry.point.warnings)]},
];

/** @param {Entry[]} entries */
function saveRanking(entries) {
    const records = entries.map(recordOf);
    saveCsv("ranking.csv", [Object.keys(records[0]), ...records.map(record => Object.values(record))]);
}

export function setUpRankingTab() {
    fill(form, [...Object.values(settings).map(fieldFor), make("label", {}, "Rank by", by), priceFields]);
    form.addEventListener("submit", event => event.preventDefault());
    for (const kind of ["input", "change"]) {
        form.addEventListener(kind, ({target: field}) => {
            const isField = field instanceof HTMLInputElement || field instanceof HTMLSelectElement;
            if (isField && !view.getAll(field.name).includes(typedIn(field))) {
                view.set({[field.name]: typedIn(field)}, true);
            }
        });
    }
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
