// The table of the selected points, with its columns, its order and its baseline.

import {baselineName, ratioToBaseline} from "./baseline.js";
import {columns, columnsNamed, explain, figures, labels, textOf, titleOf} from "./columns.js";
import {points as allPoints} from "./data.js";
import {fill, find, make, note, offer, part, small} from "./dom.js";
import {selectPoints} from "./filter.js";
import {withDecimals} from "./format.js";
import {isUnknown, order} from "./lists.js";
import {setUpMenu} from "./menu.js";
import {judgement} from "./question.js";
import {saveCsv} from "./save.js";
import {makeTable, paginate, pointButton} from "./table.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {import("./columns.js").Column} Column */

const ROWS_ON_A_PAGE = 50;
const MOST_BASELINES = 300;
const USUAL = ["output_tput_per_cluster_gpu", "output_throughput", "median_intvty", "median_ttft_ms", "p99_ttft_ms",
    "median_tpot_ms", "goodput_rps", "usd_per_m_output_tokens", "per_utt_ms", "speedup", "verdict", "warnings"];
/** Each is shown too if a point has it and lacks the other. */
const STAND_INS = [["total_throughput", "output_throughput"], ["mean_ttft_ms", "median_ttft_ms"],
    ["mean_tpot_ms", "median_tpot_ms"], ["mean_e2e_ms", "median_ttft_ms"]];

const KINDS = new Map([["verdict", "words flag"], ["warnings", "words warning flag"]]);

const base = find("base", HTMLSelectElement);

/** @param {Column} column */
const isOptional = column => column.name !== "setup" && column.name !== "load";

/** @type {Column[]} */
let shownColumns = [];

/**
 * Unless the reader has chosen, the usual ones that these points have.
 * @param {Point[]} points
 * @param {Column[]} wanted also, such as a chart's axes
 */
function chooseColumns(points, wanted) {
    /** @param {string} name @param {Point} point */
    const lacks = (name, point) => columnsNamed(name).every(column => isUnknown(column.value(point)));
    if (view.has("show")) {
        return [...new Set([...wanted, ...columnsNamed(...view.getAll("show"))])];
    }
    const usual = columnsNamed(...USUAL).filter(column => points.some(point => !isUnknown(column.value(point))));
    const standIns = STAND_INS.filter(([name, other]) =>
        points.some(point => lacks(other, point) && !lacks(name, point)));
    return [...new Set([...wanted, ...usual.filter(column => !column.isLabel),
        ...columnsNamed(...standIns.map(([name]) => name)), ...usual])];
}

const sortColumn = () => columnsNamed(view.get("sort").replace(/^-/, ""))[0];

/** @param {Point[]} points */
export function inTableOrder(points) {
    const column = sortColumn();
    const direction = view.get("sort").startsWith("-") ? -1 : 1;
    return !column ? points : points.map(point => ({point, value: column.value(point)}))
        .sort((a, b) => order(a.value, b.value, direction)).map(({point}) => point);
}

/**
 * @param {Column} column
 * @param {ReturnType<typeof ratioToBaseline>} ratio
 * @returns {import("./table.js").Field<Point>}
 */
function fieldOf(column, ratio) {
    /** @param {Point} point */
    function cell(point) {
        const times = withDecimals(ratio(column, point), 2);
        return column.name === "verdict" ? [make("span", {class: judgement(point).verdict}, textOf(column, point))]
            : [textOf(column, point), small(times && `×${times}`)];
    }
    const kind = column.isNumeric ? "n" : KINDS.get(column.name) || "words";
    return {title: column.title, unit: column.unit, help: column.help, sortKey: column.name, kind, cell};
}

/**
 * Any set-up of the selected workloads will do, even one that the filters hide.
 * @param {Point[]} points
 */
function offerBaselines(points) {
    const groups = new Set(points.map(point => point.group));
    const rivals = allPoints.filter(point => groups.has(point.group)).map(point => point.setup);
    const names = [...new Set([baselineName(), ...rivals])].filter(Boolean);
    offer(base, [["", names.length > MOST_BASELINES ? "none (filter by workload for more)" : "none"],
        ...names.slice(0, MOST_BASELINES).sort(order).map(name => [name, name])], baselineName());
}

/** Every column under its name in benchdb, and with a baseline the ratios of those that are shown. */
function saveRows() {
    const ratio = ratioToBaseline();
    const all = [...labels, ...figures];
    const compared = baselineName() ? shownColumns.filter(column => !column.isLabel) : [];
    saveCsv("points.csv", [
        ["series_id", "point_id", ...all.map(column => column.name.replace(/^common_model$/, "model")),
            ...compared.map(column => `${column.name}/${baselineName()}`)],
        ...inTableOrder(selectPoints()).map(point => [point.series_id, point.point_id,
            ...all.map(column => column.value(point)), ...compared.map(column => ratio(column, point))])]);
}

export function setUpPointsTable() {
    base.addEventListener("change", () => view.set({base: base.value || null}));
    part("save-rows").addEventListener("click", saveRows);
    setUpMenu(find("columns", HTMLDetailsElement),
        () => columns.filter(isOptional).map(column => ({value: column.name, text: titleOf(column), remark: ""})),
        () => shownColumns.map(column => column.name), names => view.set({show: names.length ? names : ""}));
}

/**
 * @param {Point[]} points
 * @param {Column[]} wanted columns that are to come first
 */
export function drawPointsTable(points, wanted = []) {
    const ratio = ratioToBaseline();
    const isSorted = Boolean(sortColumn());
    const {shown, pager} = paginate(inTableOrder(points), ROWS_ON_A_PAGE, "Points");
    shownColumns = chooseColumns(shown, wanted).filter(isOptional);
    offerBaselines(points);
    /** @type {import("./table.js").Field<Point>[]} */
    const fields = [
        {title: "set-up", sortKey: "setup", cell: point => [pointButton(point), isSorted && small(point.group)]},
        {title: "load", sortKey: "load", cell: point => [point.load]},
        ...shownColumns.sort((a, b) => Number(KINDS.has(a.name)) - Number(KINDS.has(b.name)))
            .map(column => fieldOf(column, ratio))];
    fill(part("points"), !points.length ? [] : [
        baselineName() !== "" && note(`× gives the ratio to ${baselineName()}, where that was measured on the same ` +
            "model, workload and load."),
        makeTable(fields, shown, point => isSorted ? [] : [point.group]), pager,
        note(`An empty cell was not measured. ${explain(shownColumns)}`)]);
}
