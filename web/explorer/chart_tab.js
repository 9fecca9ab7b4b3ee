// The chart of the selected points, on any two columns.

import {baselineName, ratioToBaseline} from "./baseline.js";
import {setUpCursor, showCursor} from "./chart_cursor.js";
import {colourGroups} from "./colouring.js";
import {columns, columnsNamed, explain, textOf, titleOf} from "./columns.js";
import {words} from "./data.js";
import {fill, find, make, note, offer, part} from "./dom.js";
import {describeFilters} from "./filter.js";
import {counted, pointName, warningNames, withDecimals} from "./format.js";
import {groupBy, isUnknown, order} from "./lists.js";
import {palette} from "./medium.js";
import {photograph, plot} from "./plot.js";
import {drawPointsTable} from "./points_table.js";
import {describeSlo, judgement, sloRules} from "./question.js";
import {saveFile} from "./save.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {import("./columns.js").Column} Column */

const MOST_JOINED_CURVES = 150;
const MOST_UNDRAWN = 50;
const MOST_TICK_LETTERS = 28;

/**
 * Without a choice, the first that most of the points have, and that varies among them.
 * Where most curves have one load, a length comes first.
 */
const USUAL = {
    x: ["median_intvty", "x", "input_length", "setup"],
    y: ["output_tput_per_cluster_gpu", "output_throughput", "total_throughput", "per_utt_ms", "mean_e2e_ms",
        "median_ttft_ms", "mean_ttft_ms", "mean_tpot_ms", "n"],
    colour: ["setup"],
};

/** Each length, with those that stay the same along it. */
const LENGTHS = new Map([["input_length", ["osl", "depth"]], ["isl", ["osl", "depth"]],
    ["output_length", ["isl", "depth"]], ["osl", ["isl", "depth"]], ["depth", ["isl", "osl"]]]);

const MARK_NOTES = {
    likely: "A pale mark likely meets the SLO.",
    unsure: "A hollow mark is not proven to meet the SLO or to fail it.",
    fails: "A crossed mark fails the SLO.",
};

/** @type {import("./plot.js").Drawing} */
let drawn;

/**
 * Also shows the choice in its list.
 * @param {keyof typeof USUAL} key
 * @param {Point[]} points
 */
function choose(key, points) {
    const loadsVary = 4 * new Set(points.map(point => point.series_id)).size <= 3 * points.length;
    const usual = columnsNamed(...key === "x" && !loadsVary ? ["depth", "input_length"] : [], ...USUAL[key]);
    /** @param {number} levels the fewest different values */
    const firstWith = levels => usual.find(each => {
        const values = points.map(each.value).filter(value => !isUnknown(value));
        return 2 * values.length >= points.length && new Set(values).size >= levels;
    });
    const column = columnsNamed(view.get(key))[0] || firstWith(2) || firstWith(1) || usual[usual.length - 1];
    offer(find(key, HTMLSelectElement), columns.map(each => [each.name, titleOf(each)]), column.name);
    return column;
}

/**
 * Also shows the choice in its box.
 * @param {string} key
 * @param {boolean} isPossible
 */
function isTicked(key, isPossible) {
    return Object.assign(find(key, HTMLInputElement), {checked: isPossible && view.has(key), disabled: !isPossible})
        .checked;
}

/**
 * An axis, with `place`, which is NaN for a point that can't stand on it, and `read`, which says a point's value.
 * @param {"x" | "y"} side
 * @param {Point[]} points
 */
function makeAxis(side, points) {
    const column = choose(side, points);
    const isLogarithmic = isTicked(`log${side}`, column.isNumeric);
    const isRatio = side === "y" && isTicked("ratio", baselineName() !== "" && !column.isLabel);
    const ratio = ratioToBaseline();
    const names = column.isNumeric ? []
        : [...new Set(points.map(point => textOf(column, point)))].filter(Boolean).sort(order);
    const places = new Map(names.map((name, index) => [name, index]));
    /** @param {Point} point */
    function place(point) {
        const value = Number(isRatio ? ratio(column, point)
            : column.isNumeric ? column.value(point) : places.get(textOf(column, point)));
        return isLogarithmic && value <= 0 ? NaN : value;
    }
    const title = isRatio ? `${column.title}, as a ratio to ${baselineName()}` : titleOf(column);
    return {
        column, title, isLogarithmic, place,
        fromZero: side === "y" && column.isNumeric && !isRatio,
        name: column.isNumeric ? undefined : (/** @type {number} */ index) =>
            (names[index] || "").replace(new RegExp(`^.+(.{${MOST_TICK_LETTERS}})$`, "su"), "…$1"),
        rules: isRatio ? [{at: 1, label: "baseline"}] : sloRules(column.name),
        read: (/** @type {Point} */ point) =>
            `${title} ${isRatio ? withDecimals(place(point), 2) : textOf(column, point)}`,
    };
}

/** @param {Point} point */
const verdictOf = point => point.served > 0 ? judgement(point).verdict : "meets";

/**
 * What the points of one line share. Along a length that is the set-up, the load and the other lengths.
 * @param {Column} across
 * @returns {(point: Point) => string | number}
 */
function lineKey(across) {
    const others = columnsNamed("common_model", "kind", "dataset", "setup", "load", ...LENGTHS.get(across.name) || []);
    return LENGTHS.has(across.name) ? point => others.map(column => column.value(point)).join("\n")
        : point => point.series_id;
}

/**
 * What a reader could otherwise misread.
 * @param {Point[]} placed
 * @param {Point[]} others that are not drawn
 * @param {Column[]} axes
 */
function cautions(placed, others, axes) {
    const workloads = new Set(placed.map(point => LENGTHS.has(axes[0].name) ? point.common_model : point.group)).size;
    const verdicts = new Set(placed.map(verdictOf));
    return [
        workloads > 1 && `These points are of ${workloads} different models or workloads, which can't be held ` +
            "against each other. Filter by model and workload to compare set-ups.",
        others.length > 0 &&
            `Not drawn, for lack of a value that fits these axes: ${counted(others.length, "point")}.`,
        axes.some(column => column.name === "x") && new Set(placed.map(point => point.x_name)).size > 1 &&
            "The loads are of different kinds, such as requests at once and requests a second.",
        ...Object.entries(MARK_NOTES).map(([verdict, text]) => verdicts.has(verdict) && text),
        placed.some(point => point.warnings) && "A ring marks a point that has a warning.",
    ].flatMap(text => text || []);
}

/** @param {Point[]} points */
const listUndrawn = points => make("details", {class: "more unprinted"}, make("summary", {}, "The points not drawn"),
    make("ul", {}, ...points.slice(0, MOST_UNDRAWN)
        .map(point => make("li", {}, `${pointName(point)} (${point.group})`)),
        points.length > MOST_UNDRAWN && make("li", {}, `${points.length - MOST_UNDRAWN} more, which the table has`)));

function saveChart() {
    photograph(drawn, words.light, picture => saveFile("chart.png", picture));
}

export function setUpChartTab() {
    for (const key of Object.keys(USUAL)) {
        const select = find(key, HTMLSelectElement);
        select.addEventListener("change", () => view.set({[key]: select.value}));
    }
    for (const key of ["logx", "logy", "ratio"]) {
        const box = find(key, HTMLInputElement);
        box.addEventListener("change", () => view.set({[key]: box.checked ? "1" : null}));
    }
    part("save-chart").addEventListener("click", saveChart);
    setUpCursor();
}

/** @param {Point[]} points */
export function drawChartTab(points) {
    const [x, y, colour] = [makeAxis("x", points), makeAxis("y", points), choose("colour", points)];
    const isPlaced = (/** @type {Point} */ point) => !Number.isNaN(x.place(point) + y.place(point));
    const [placed, others] = [points.filter(isPlaced), points.filter(point => !isPlaced(point))];
    const keyOf = lineKey(x.column);
    const isLoose = !colour.isLabel || !x.column.isNumeric || !y.column.isNumeric ||
        new Set(placed.map(keyOf)).size > MOST_JOINED_CURVES;
    const lines = colourGroups(colour, placed).map(group => {
        /** @type {(import("./plot.js").Dot & {point?: Point})[]} */
        const dots = [];
        for (const curve of groupBy(group.points, point => isLoose ? 0 : keyOf(point)).values()) {
            if (dots.length) {
                dots.push({x: NaN, y: NaN});
            }
            if (LENGTHS.has(x.column.name)) {
                curve.sort((a, b) => x.place(a) - x.place(b));
            }
            curve.forEach(point => dots.push({x: x.place(point), y: y.place(point), point,
                isWarned: point.warnings !== "", verdict: verdictOf(point)}));
        }
        return {...group, dots, isLoose};
    });
    const isNamed = lines.every(line => line.label);
    const notes = cautions(placed, others, [x.column, y.column]);
    const canvas = find("chart", HTMLCanvasElement);
    const locate = plot(canvas, {x, y, lines});
    canvas.setAttribute("aria-label", `Chart of ${y.title} against ${x.title}`);
    const groups = [...new Set(placed.map(point => point.group))];
    drawn = {x, y, lines, hasLegend: isNamed, title: groups.length === 1 ? groups[0] : document.title,
        notes: [describeFilters(), `Colour: ${titleOf(colour)}. SLO: ${describeSlo()}.`, ...notes].filter(Boolean)};
    showCursor(lines.flatMap((line, index) => line.dots.flatMap(({point}, place) =>
        point ? {point, locate: () => locate(index, place)} : [])),
    point => `${pointName(point)} (${point.group}): ${x.read(point)}, ${y.read(point)}.` +
        (point.warnings && ` Warnings: ${warningNames(point.warnings)}.`));
    fill(part("legend"), !isNamed ? [] : lines.map(line => make("li", {},
        make("i", {"data-mark": line.mark, "aria-hidden": "true", style: `color:${line.colour(palette())}`}),
        line.label)));
    fill(part("chart-notes"), [note([...notes, isNamed ? "" : "There are too many colours to name them.",
        explain([x.column, y.column])].join(" ")), others.length > 0 && listUndrawn(others)]);
    drawPointsTable(points, [x.column, y.column]);
}
