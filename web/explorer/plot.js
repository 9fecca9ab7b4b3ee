// Draws charts with Chart.js. No other module knows that library.

import {Chart, Legend, LinearScale, LineElement, LogarithmicScale, PointElement, ScatterController, SubTitle, Title,
    Tooltip} from "chart.js";
import {make} from "./dom.js";
import {rounded} from "./format.js";
import {least, most} from "./lists.js";
import {palette} from "./medium.js";
import {overlay} from "./plot_overlay.js";

Chart.register(Legend, LinearScale, LineElement, LogarithmicScale, PointElement, ScatterController, SubTitle, Title,
    Tooltip);
Chart.defaults.font.family = "system-ui, Helvetica, Arial, sans-serif";

/** @typedef {import("./data.js").Palette} Palette */
/** @typedef {{x: number, y: number, isWarned?: boolean, verdict?: string}} Dot a y of NaN breaks the line */
/**
 * @typedef {object} Line
 * @property {string} label
 * @property {(colours: Palette) => string} colour
 * @property {Dot[]} dots
 * @property {string} [mark] one of the characters in SHAPES; none draws the line alone
 * @property {boolean} [isLoose] its dots are not joined
 */
/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {boolean} [isLogarithmic]
 * @property {boolean} [fromZero]
 * @property {(value: number) => string} [name] of a value that stands for something else; "" for no tick
 * @property {{at: number, label: string}[]} [rules] dashed lines across the chart
 */
/** @typedef {{x: Axis, y: Axis, lines: Line[], title?: string, notes?: string[], hasLegend?: boolean}} Drawing */

/**
 * Chart.js's name for each mark, its rotation, and the radius at which it looks as large as the others.
 * @type {Record<string, [import("chart.js").PointStyle, number, number]>}
 */
const SHAPES = {"●": ["circle", 0, 5], "■": ["rect", 0, 6.5], "▲": ["triangle", 0, 7], "◆": ["rectRot", 0, 6.5],
    "▼": ["triangle", 180, 7], "✚": ["cross", 0, 6], "►": ["triangle", 90, 7], "◄": ["triangle", 270, 7]};
const TICKS = new Intl.NumberFormat("en-US", {maximumSignificantDigits: 6});
const TICK_DIGITS = [[1], [1, 2, 5], [1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9],
    [1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9]];
const CROWD = 1000; // dots, beyond which they are plain squares
const CELLS = {x: 160, y: 90}; // dots in one such part of the chart hide each other

/**
 * The least and the most of the dots on one side.
 * @param {Drawing} drawing
 * @param {"x" | "y"} side
 */
function spanOf(drawing, side) {
    const values = drawing.lines.flatMap(line => line.dots.map(dot => dot[side]));
    return [least(values), most(values)];
}

/**
 * A mark that those of earlier lines would hide grows, so that it shows around them and yet keeps its place.
 * @param {Drawing} drawing
 */
function markSizes(drawing) {
    const [across, up] = /** @type {const} */ (["x", "y"]).map(side => {
        const scale = drawing[side].isLogarithmic ? Math.log : Number;
        const [low, high] = spanOf(drawing, side).map(value => scale(value));
        return (/** @type {Dot} */ dot) => Math.round((scale(dot[side]) - low) / (high - low || 1) * CELLS[side]);
    });
    /** @type {Map<string, number>} */
    const taken = new Map();
    return drawing.lines.map(line => {
        const cells = line.dots.map(dot => `${across(dot)} ${up(dot)}`);
        const sizes = cells.map(cell => 1 + 0.55 * Math.min(taken.get(cell) || 0, 2));
        new Set(cells).forEach(cell => taken.set(cell, (taken.get(cell) || 0) + 1));
        return sizes;
    });
}

/**
 * Round numbers between the ends of a logarithmic axis: the coarsest series that gives three.
 * @param {number} low
 * @param {number} high
 */
function logarithmicTicks(low, high) {
    const first = Math.floor(Math.log10(low));
    const powers = Array.from({length: Math.ceil(Math.log10(high)) - first + 1}, (_, i) => first + i);
    const series = TICK_DIGITS.map(digits => powers.flatMap(power => digits.map(digit => Number(`${digit}e${power}`)))
        .filter(tick => tick >= low && tick <= high));
    return series.find(ticks => ticks.length >= 3) || series[series.length - 1];
}

/**
 * The axis fits the dots, and takes in a rule only if that is near them.
 * @param {Drawing} drawing
 * @param {"x" | "y"} side
 * @param {Palette} colours
 */
function scaleOf(drawing, side, colours) {
    const {title, isLogarithmic = false, fromZero = false, name, rules = []} = drawing[side];
    const [low, high] = spanOf(drawing, side);
    const near = rules.map(rule => rule.at).filter(at => at >= low / 2 && at <= high * 2);
    const range = {low: least([low, ...near]), high: most([high, ...near])};
    /** @param {number | string} tick */
    const callback = tick => name ? name(Number(tick)) || null : TICKS.format(Number(tick));
    /** @param {import("chart.js").Scale} scale */
    function afterBuildTicks(scale) {
        scale.ticks = isLogarithmic ? logarithmicTicks(scale.min, scale.max).map(value => ({value})) : scale.ticks;
    }
    return {
        type: isLogarithmic ? "logarithmic" : "linear",
        beginAtZero: fromZero && !isLogarithmic, afterBuildTicks,
        ...Number.isNaN(low) ? {} : isLogarithmic ? {min: range.low / 1.2, max: range.high * 1.2}
            : name ? {min: low - 0.5, max: high + 0.5} : {suggestedMin: range.low, suggestedMax: range.high},
        title: {display: true, text: isLogarithmic ? `${title}, log scale` : title, color: colours.ink},
        ticks: {color: colours.faint, callback, maxRotation: name ? 45 : 0, includeBounds: false,
            autoSkipPadding: side === "x" ? 14 : 3, ...name ? {precision: 0} : {}},
        grid: {color: colours.grid, borderColor: colours.faint},
    };
}

/**
 * @param {Drawing} drawing
 * @param {Palette} colours
 * @returns {import("chart.js").ChartConfiguration<"scatter", Dot[]>}
 */
function configure(drawing, colours) {
    const isCrowded = drawing.lines.reduce((count, line) => count + line.dots.length, 0) > CROWD;
    const sizes = isCrowded ? [] : markSizes(drawing);
    const datasets = drawing.lines.map((line, index) => {
        const [pointStyle, pointRotation, radius] = SHAPES[line.mark || "●"];
        const colour = line.colour(colours);
        const isStroked = pointStyle === "cross";
        return {
            label: line.label, data: line.dots, showLine: !line.isLoose, pointStyle, pointRotation, clip: 12,
            pointRadius: isCrowded || (!line.mark && line.dots.length > 1) ? 0
                : sizes[index].map(size => size * radius),
            borderColor: colour, backgroundColor: colour, borderWidth: 1.7,
            pointBorderColor: isStroked ? colour : colours.paper,
            pointBorderWidth: isStroked ? 2.5 : 1,
        };
    });
    return {
        type: "scatter",
        data: {datasets},
        plugins: [overlay(drawing, colours, isCrowded)],
        options: {
            // With `parsing: false`, Chart.js would take the dots to be sorted by x, and skip some.
            animation: false, maintainAspectRatio: false,
            layout: {padding: {top: 20, right: (drawing.y.rules || []).length ? 58 : 12}},
            interaction: {mode: "nearest", intersect: false},
            scales: /** @type {{}} */ ({x: scaleOf(drawing, "x", colours), y: scaleOf(drawing, "y", colours)}),
            plugins: {
                title: {display: Boolean(drawing.title), text: drawing.title, color: colours.ink, font: {size: 17}},
                subtitle: {display: Boolean(drawing.notes), text: drawing.notes, color: colours.faint,
                    padding: {bottom: 22}},
                legend: {display: Boolean(drawing.hasLegend), position: "bottom",
                    labels: {color: colours.ink, usePointStyle: true, boxWidth: 8}},
                tooltip: {callbacks: {label: ({dataset, parsed}) =>
                    `${dataset.label}: ${(drawing.x.name || rounded)(parsed.x)}, ${rounded(parsed.y)}`}},
            },
        },
    };
}

/**
 * A chart whose caller deals with the pointer. It takes the place of any other on that canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {Drawing} drawing
 * @returns {(line: number, dot: number) => {x: number, y: number}} where a dot is, in the canvas's pixels
 */
export function plot(canvas, drawing) {
    const config = configure(drawing, palette());
    const old = Chart.getChart(canvas);
    if (old) {
        old.destroy();
    }
    const chart = new Chart(canvas, {...config, options: {...config.options, events: []}});
    return (line, dot) => chart.getDatasetMeta(line).data[dot];
}

/** @type {{canvas: HTMLCanvasElement, drawing: Drawing}[]} */
const waiting = [];

/**
 * A small chart in a <figure>. It is drawn by `drawFigures`, once it is on the page.
 * @param {string} caption
 * @param {Drawing} drawing
 */
export function figure(caption, drawing) {
    const canvas = make("canvas", {role: "img", "aria-label": caption});
    waiting.push({canvas, drawing});
    return make("figure", {}, make("figcaption", {}, make("b", {}, caption)), make("div", {class: "plot"}, canvas));
}

/** Draws the new figures, and lets go of those that have left the page. */
export function drawFigures() {
    Object.values(Chart.instances).filter(chart => !chart.canvas.isConnected).forEach(chart => chart.destroy());
    for (const {canvas, drawing} of waiting.splice(0)) {
        new Chart(canvas, configure(drawing, palette()));
    }
}

/**
 * The drawing as a PNG for a slide.
 * @param {Drawing} drawing
 * @param {Palette} colours
 * @param {(picture: Blob) => void} take
 */
export function photograph(drawing, colours, take) {
    const canvas = make("canvas", {width: "1100", height: "700"});
    const config = configure(drawing, colours);
    const chart = new Chart(canvas,
        {...config, options: {...config.options, responsive: false, devicePixelRatio: 2}});
    canvas.toBlob(picture => picture && take(picture));
    chart.destroy();
}
