// Which points the search and the filters leave. A filter is the key "f.LABEL" of the view, with each value to keep.

import {labels, textOf} from "./columns.js";
import {pointColumn, points} from "./data.js";
import * as view from "./view.js";

/** @typedef {import("./columns.js").Column} Column */

/** @param {Column} label */
export const filterKey = label => `f.${label.name}`;

export const activeFilters = () => labels.filter(label => view.has(filterKey(label)));

/** A bare number, such as a count of GPUs, would match almost any search for one, and the verdict changes. */
const searched = labels.filter(label => !label.isNumeric && label.name !== "verdict");
const ownModels = pointColumn("model");
const haystacks = points.map(point =>
    [point.group, ownModels[point.index], ...searched.map(label => label.value(point))].join("\n").toLowerCase());

/**
 * A term must start where a word or a number does, so b200 finds 8xb200 but not gb200. The "…" of a name that
 * the terminal has shortened stands for anything.
 * @param {string} term
 */
function patternOf(term) {
    const start = /^[a-z]/.test(term) ? "(?:^|[^a-z]|\\dx)" : /^\d/.test(term) ? "(?:^|\\D)" : "";
    const [first, ...rest] = term.split("…").map(text => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    return new RegExp(start + first + (rest.length ? `.*${rest.join("…")}` : ""));
}

/**
 * All terms must be found, but for those after a minus, which must not. Commas separate alternatives, and
 * quotes keep words together.
 * @param {string} search
 * @returns {(haystack: string) => boolean}
 */
function parseSearch(search) {
    /** @type {{pattern: RegExp, isWanted: boolean}[][]} */
    const all = [[]];
    for (const [token, minus, quoted, word] of
        search.toLowerCase().matchAll(/,|(-?)(?:["“'‘]([^"”'’]*)["”'’]?|([^\s,]+))/g)) {
        if (token === ",") {
            all.push([]);
        } else if (quoted || word) {
            all[all.length - 1].push({pattern: patternOf(quoted || word), isWanted: !minus});
        }
    }
    const alternatives = all.filter(terms => terms.length);
    return haystack => !alternatives.length ||
        alternatives.some(terms => terms.every(({pattern, isWanted}) => pattern.test(haystack) === isWanted));
}

/** @param {Column} [except] a label whose own filter doesn't count */
export function selectPoints(except) {
    const matches = parseSearch(view.get("q"));
    const filters = activeFilters().filter(label => label !== except)
        .map(label => ({label, kept: new Set(view.getAll(filterKey(label)))}));
    return points.filter(point =>
        matches(haystacks[point.index]) && filters.every(({label, kept}) => kept.has(textOf(label, point))));
}

/** For `view.set`. */
export const clearingFilters = () => view.clearing(key => key === "q" || key.startsWith("f."));

/** The search and the filters in words; "" for none. */
export function describeFilters() {
    return [view.get("q") && `search “${view.get("q")}”`, ...activeFilters().map(label =>
        `${label.title} ${view.getAll(filterKey(label)).map(value => value || "none").join(" or ")}`)]
        .filter(Boolean).join("; ");
}
