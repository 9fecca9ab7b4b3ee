// The dialog that shows one point: its figures, findings, repeats, distributions, traces, settings and files.

import {styled} from "./colouring.js";
import {columnsNamed, figures, labels, LATENCIES, textOf, titleOf} from "./columns.js";
import {figureOf, filesOf, findingsOf, gpuLogsOf, quantilesOf, runsOf, settingsOf, words} from "./data.js";
import {button, facts, fill, find, focusOn, make, note, part, small} from "./dom.js";
import {counted, mark, percent, pointName, rounded} from "./format.js";
import {groupBy, order} from "./lists.js";
import {pairsOf} from "./packing.js";
import {figure} from "./plot.js";
import {pointWithKey} from "./point_keys.js";
import {describeSlo, judgement, sloRules, verdictWords} from "./question.js";
import {copy} from "./save.js";
import {makeTable, openPoint, withContent} from "./table.js";
import {gpuCharts, serverCharts} from "./traces.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {import("./data.js").Run & {label: string}} Run */
/** @typedef {import("./dom.js").Child} Child */

const dialog = find("details", HTMLDialogElement);

/** @param {Point} point */
function verdictOn(point) {
    const judged = judgement(point);
    const share = [...new Set([judged.low, judged.high].map(percent))].join(" to ");
    const basis = judged.basis === "requests" ? "counted one by one" : "as far as the summary shows";
    return judged.verdict !== "" && make("p", {}, "SLO: ", make("b", {class: judged.verdict}, verdictWords(judged)),
        `. Good requests: ${share}, ${basis}.`,
        judged.pace === 1 && " The run was too short to show that the server keeps up.",
        " ", small(`The target is that ${describeSlo()}.`));
}

/**
 * @param {import("./columns.js").Column[]} columns
 * @param {Point} point
 */
const factsOf = (columns, point) => facts(columns.filter(column => !["verdict", "warnings", "x"].includes(column.name))
    .map(column => [titleOf(column), textOf(column, point)]).filter(([, text]) => text));

/** @param {string} path */
function pathToCopy(path) {
    const copier = button(`copy ${path}`, () => copy(copier, path), "Copy");
    return [make("code", {}, path), copier];
}

/**
 * Each names the file that is at fault.
 * @param {Point} point
 * @param {Run[]} runs
 */
function findings(point, runs) {
    return [...groupBy(findingsOf(point.point_id), ({code, detail}) => `${code} ${detail}`).values()].map(alike => {
        const [{code, severity, detail}] = alike;
        const {name, why, subject} = words.findings[code];
        const places = subject === "repeats" ? ["This is about all the repeats."] : alike.flatMap(finding =>
            runs.filter(run => run.run_id === finding.run_id).map(
                run => `In ${run.label}: ${subject === "log" ? finding.log_path : finding.path}`));
        return make("li", {}, make("b", {class: severity}, `${severity === "note" ? "Note" : "Warning"}: ${name}`),
            ` (${detail}). ${why}`, ...places.map(small));
    });
}

/**
 * @param {Point} point
 * @param {Run[]} runs
 */
function repeats(point, runs) {
    /** @param {Run} run */
    const warnings = run => findingsOf(point.point_id).filter(({run_id: id, severity, code}) =>
        id === run.run_id && severity === "warning" && words.findings[code].subject !== "repeats");
    /** @type {import("./table.js").Field<Run>[]} */
    const fields = [
        {title: "run", cell: run => [run.label, small(run.path.replace(/.*\//s, ""))]},
        {title: "date", cell: run => [run.measured_at.slice(0, 16).replace("T", " ") || "no date"]},
        {title: "completed", unit: "requests", kind: "n", cell: run => [rounded(run.completed)]},
        {title: "failed", unit: "requests", kind: "n", cell: run => [rounded(run.failed || NaN)]},
        ...columnsNamed("output_throughput", "median_ttft_ms", "p99_ttft_ms", "median_tpot_ms", "p99_tpot_ms",
            "mean_e2e_ms").map(({name, title, unit}) =>
            ({title, unit, kind: "n", cell: (/** @type {Run} */ run) => [rounded(figureOf(run, name))]})),
        {title: "warnings", kind: "words warning flag",
            cell: run => [warnings(run).map(({code}) => words.findings[code].name).join(", ")]},
    ];
    return [makeTable(withContent(fields, runs), runs)];
}

/**
 * The chart pools the requests of all repeats, so its p99 needn't be the point's. If they differ, it says why.
 * @param {Point} point
 * @param {Run[]} runs
 * @returns {Child[]}
 */
function distributions(point, runs) {
    const drawn = Object.entries(LATENCIES).flatMap(([name, {title}]) =>
        quantilesOf(point.point_id).filter(({metric}) => metric === name).map(({samples, levels}) => {
            const dots = pairsOf(levels).map(({x, y}) => ({x: y, y: x}));
            const [pooled] = dots.filter(dot => dot.y === 99).map(dot => rounded(dot.x));
            const [stated] = columnsNamed(`p99_${name}_ms`).map(column => textOf(column, point));
            return {
                mismatch: stated && Number(stated.replace(/,/g, "")) !== Number(pooled.replace(/,/g, ""))
                    ? `${title} ${pooled} ms here against ${stated} ms` : "",
                chart: figure(`${title}, over ${counted(samples, "request")}`, {
                    x: {title: "ms", rules: sloRules(`any_${name}_ms`)}, y: {title: "% that were faster"},
                    lines: [{label: title, dots, colour: styled(point.style).colour}]}),
            };
        }));
    const mismatches = drawn.map(({mismatch}) => mismatch).filter(Boolean).join("; ");
    const reason = runs.length > 1
        ? "these charts pool the requests of all repeats, while the figure is the median of each repeat's own p99"
        : "these charts come from the stored requests, while the figure is the one that the benchmark tool reported";
    return drawn.length ? [make("div", {class: "charts"}, ...drawn.map(({chart}) => chart)),
        mismatches !== "" && note(`Why p99 differs from the figure above (${mismatches}): ${reason}.`)]
        : [point.served > 0 && note("Its files hold only a summary, and no time for each request.")];
}

/**
 * A setting in which the repeats differ has each value.
 * @param {Run[]} runs
 * @returns {Child[]}
 */
function settings(runs) {
    const documents = [...new Set(runs.flatMap(run => settingsOf(run.run_id)).map(row => row.document))];
    /** @type {Map<string, Set<string>>} */
    const values = new Map();
    for (const [name, value] of documents.filter(Boolean).flatMap(json => Object.entries(JSON.parse(json)))) {
        const text = typeof value === "string" ? value : JSON.stringify(value);
        values.set(name, (values.get(name) || new Set()).add(text));
    }
    return [
        values.size > 0 && facts([...values].sort(([a], [b]) => order(a, b))
            .map(([name, all]) => [name, [...all].join(", ")])),
        documents.includes("") && note("Left out, since the page has too many: the settings of a run.")];
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
const section = (title, content) => content.some(Boolean) && make("section", {}, make("h3", {}, title), ...content);

/** @param {HTMLElement[]} items */
const list = items => [items.length > 0 && make("ul", {}, ...items)];

/**
 * @param {Point} point
 * @param {Point[]} neighbours the points that "Previous" and "Next" go through
 */
function describe(point, neighbours) {
    const runs = runsOf(point.point_id).map((run, index) => ({...run, label: `run ${index + 1}`}));
    const place = neighbours.indexOf(point);
    /** @param {string} text @param {Point | undefined} to */
    const stepper = (text, to) => Object.assign(button(text, () => openPoint(to), text), {disabled: place < 0 || !to});
    return [
        make("header", {},
            make("h2", {id: "details-title"}, mark(point.style), pointName(point), " ", small(point.group)),
            stepper("Previous", neighbours[place - 1]), stepper("Next", neighbours[place + 1]),
            button("close", () => dialog.close(), "Close")),
        verdictOn(point),
        section("Findings", list(findings(point, runs))),
        section("Figures", [runs.length > 1 && note("Each rate and time is the median over the repeats that worked."),
            factsOf(figures, point)]),
        section("Repeats", repeats(point, runs)),
        section("Distribution", distributions(point, runs)),
        section("GPUs", gpuCharts(runs.flatMap(({run_id: id, label}) => gpuLogsOf(id).map(log => ({...log, label}))))),
        section("Server", serverCharts(runs)),
        section("Files", list(runs.flatMap(run => [run, ...filesOf(run.run_id)].map(
            ({path}) => make("li", {}, `${run.label}: `, ...pathToCopy(path)))))),
        section("Labels", [factsOf(labels, point)]),
        section("Server settings", settings(runs)),
    ];
}

const chosenPoint = () => view.has("point") ? pointWithKey(view.get("point")) : undefined;

export function setUpDetails() {
    dialog.addEventListener("click", event => {
        if (event.target === dialog && (event.offsetX < 0 || event.offsetX > dialog.offsetWidth)) {
            dialog.close();
        }
    });
    dialog.addEventListener("close", () => {
        const point = chosenPoint();
        if (point && !dialog.open) {
            openPoint(undefined);
            if (document.activeElement === document.body || dialog.contains(document.activeElement)) {
                focusOn(part("explorer"), `point ${point.point_id}`);
            }
        }
    });
}

/** @param {() => Point[]} listNeighbours */
export function drawDetails(listNeighbours) {
    const point = chosenPoint();
    part("no-point").hidden = Boolean(point) || !view.has("point");
    fill(dialog, point ? describe(point, listNeighbours()) : []);
    const hasFocus = dialog.contains(document.activeElement) && document.activeElement instanceof HTMLButtonElement;
    if (!point) {
        dialog.close();
    } else if (!dialog.open) {
        dialog.showModal();
    }
    if (point && !hasFocus) {
        focusOn(dialog, "close");
    }
}
