// Sorts points into the colours of a chart. A label keeps its colour whatever the filters are.

import {textOf} from "./columns.js";
import {points as allPoints, words} from "./data.js";
import {groupBy, isUnknown, known, order} from "./lists.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {import("./columns.js").Column} Column */
/** @typedef {{label: string, colour: import("./plot.js").Line["colour"], mark: string, points: Point[]}} Group */

/** From low to high. Each shows on light and on dark paper. */
const RAMP = ["#5b5bd6", "#9a4fd0", "#d1459c", "#ea5f5a", "#ee8a2a", "#c9a800"];
const MOST_NAMED = 40;

/** @param {number} style */
export const styled = style => ({
    colour: (/** @type {import("./data.js").Palette} */ colours) => colours.lines[style % colours.lines.length],
    mark: words.marks[style % words.marks.length],
});

/**
 * Where there are too many values to name, those of one style share a group, which is faster to draw.
 * @param {Column} column
 * @param {Point[]} points
 * @returns {Group[]}
 */
function byLabel(column, points) {
    const values = column.name === "setup" ? [] : [...new Set(allPoints.map(point => textOf(column, point)))];
    const places = new Map(values.sort(order).map((value, place) => [value, place % words.marks.length]));
    /** @param {Point} point */
    const styleOf = point => column.name === "setup" ? point.style : Number(places.get(textOf(column, point)));
    const named = groupBy(points, point => textOf(column, point));
    return named.size > MOST_NAMED
        ? [...groupBy(points, styleOf)].map(([style, members]) => ({label: "", ...styled(style), points: members}))
        : [...named].map(([label, members]) =>
            ({label: label || "none", ...styled(styleOf(members[0])), points: members}));
}

/**
 * A figure is cut into bands of about as many points each.
 * @param {Column} column
 * @param {Point[]} points
 * @returns {Group[]}
 */
function byFigure(column, points) {
    const values = known(points.map(point => Number(column.value(point)))).sort((a, b) => a - b);
    const cuts = RAMP.map((_, band) => values[Math.floor(band * values.length / RAMP.length)]);
    const bands = groupBy(points, point => cuts.filter(cut => Number(column.value(point)) >= cut).length - 1);
    return [...bands].sort(([a], [b]) => a - b).map(([band, members]) => {
        const ends = members.map(column.value).sort(order).filter((_, i) => !i || i === members.length - 1);
        return {
            label: isUnknown(ends[0]) ? "not measured" : [...new Set(ends.map(column.show))].join(" to "),
            colour: colours => RAMP[band] || colours.faint, mark: "●", points: members,
        };
    });
}

/**
 * @param {Column} column
 * @param {Point[]} points
 */
export const colourGroups = (column, points) => (column.isLabel ? byLabel : byFigure)(column, points);
