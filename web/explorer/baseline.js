// Ratios to the set-up that the view names as "base". Like is held against like: one model, workload and load.

import {points} from "./data.js";
import {divide, groupBy} from "./lists.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */

/** @param {Point} point */
const placeOf = point => `${point.group}\n${point.x_name}\n${point.x}`;

const bySetup = groupBy(points, point => point.setup);

/** "" for none. */
export const baselineName = () => bySetup.has(view.get("base")) ? view.get("base") : "";

/**
 * A ratio is NaN unless the baseline has exactly one point at that place. A filter doesn't hide the baseline.
 * @returns {(column: import("./columns.js").Column, point: Point) => number}
 */
export function ratioToBaseline() {
    const places = groupBy(bySetup.get(baselineName()) || [], placeOf);
    return (column, point) => {
        const base = places.get(placeOf(point)) || [];
        return base.length === 1 && !column.isLabel
            ? divide(Number(column.value(point)), Number(column.value(base[0]))) : NaN;
    };
}
