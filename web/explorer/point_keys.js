// Names a point in the page's address. Its id would not do: a warehouse that is built again gives that to another.

import {labels} from "./columns.js";
import {points} from "./data.js";
import {groupBy, isUnknown} from "./lists.js";

/** @typedef {import("./data.js").Point} Point */

/** These change with a point's repeats, its rivals or the SLO. */
const UNSTEADY = ["setup", "verdict", "warnings", "date", "kv_pool_tokens", "input_length", "output_length"];
const steady = labels.filter(label => !UNSTEADY.includes(label.name));

/**
 * Two multiplicative hashes of 32 bits.
 * @param {string} text
 */
function digest(text) {
    return [16777619, 1597334677].map(factor => {
        let hash = 2166136261;
        for (let i = 0; i < text.length; i++) {
            hash = Math.imul(hash ^ text.charCodeAt(i), factor);
        }
        return (hash >>> 0).toString(36).padStart(7, "0");
    }).join("");
}

/** @param {Point} point */
const describe = point => steady.filter(label => !isUnknown(label.value(point)))
    .map(label => `${label.name}=${label.value(point)}`).join("\n");

/** @type {string[]} by a point's index; made when first needed */
const keys = [];

/** Points that are alike in all steady labels are told apart by their set-up's name. */
function allKeys() {
    for (const [text, alike] of keys.length ? [] : groupBy(points, describe)) {
        alike.forEach(point => {
            keys[point.index] = digest(alike.length > 1 ? text + point.setup : text);
        });
    }
    return keys;
}

/** @param {Point} point */
export const keyOf = point => allKeys()[point.index];

/**
 * @param {string} key
 * @returns {Point | undefined}
 */
export const pointWithKey = key => points[allKeys().indexOf(key)];
