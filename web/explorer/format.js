// Numbers and words as people read them.

import {words} from "./data.js";
import {make} from "./dom.js";

const formats = Array.from({length: 8}, (_, decimals) =>
    new Intl.NumberFormat("en-US", {minimumFractionDigits: decimals, maximumFractionDigits: decimals}));

/**
 * With three or four digits, as in the summary and the terminal; "" if it is unknown.
 * @param {number} number
 */
export function rounded(number) {
    const size = Math.abs(number);
    return withDecimals(number, Number.isInteger(number) || size >= 100 ? 0 : size >= 10 ? 1 : 2);
}

/**
 * With at least two significant digits, whatever `decimals` is.
 * @param {number} number
 * @param {number} decimals
 */
export function withDecimals(number, decimals) {
    const size = Math.abs(number);
    if (!Number.isFinite(number)) {
        return "";
    }
    if (size && (size < 1e-5 || size >= 1e15)) {
        return number.toExponential(1);
    }
    while (!Number.isInteger(number) && size * 10 ** decimals < 9.95) {
        decimals++;
    }
    return formats[decimals].format(Number(number.toFixed(decimals)));
}

/** @param {number} number */
export const dollars = number => Number.isNaN(number) ? "" : `$${withDecimals(number, 2)}`;

/** @param {number} share from 0 to 1 */
export const percent = share => Number.isNaN(share) ? "" : `${rounded(Number((100 * share).toPrecision(12)))}%`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${rounded(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} codes joined by spaces */
export const warningNames = codes => codes && codes.split(" ").map(code => words.findings[code].name).join(", ");

/** @param {import("./data.js").Point} point */
export const pointName = point => `${point.setup}, ${point.load}`;

/**
 * A set-up's mark, in its colour.
 * @param {number} style
 */
export const mark = style =>
    make("i", {class: `k${style % words.light.lines.length}`, "data-mark": words.marks[style], "aria-hidden": "true"});
