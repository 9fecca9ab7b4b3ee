// A table whose first two columns stay in sight. On paper, where nothing scrolls, a wide one is cut into several.

import {button, make, part, small} from "./dom.js";
import {mark, rounded} from "./format.js";
import {medium} from "./medium.js";
import {keyOf} from "./point_keys.js";
import * as view from "./view.js";

/** @typedef {import("./dom.js").Child} Child */
/**
 * @template Row
 * @typedef {object} Field
 * @property {string} title
 * @property {string} [unit]
 * @property {string} [help]
 * @property {string} [kind] its class: "n" for figures
 * @property {string} [sortKey] makes the heading a button that sorts by it
 * @property {(row: Row) => Child[]} cell
 */

const PINNED = 2;
const FIELDS_ON_PAPER = 10;

/**
 * @template Row
 * @param {Field<Row>} field
 */
function heading({title, unit = "", help = "", kind = "", sortKey}) {
    const shared = kind.split(" ").filter(name => name === "n" || name === "flag").join(" ");
    const cell = make("th", {scope: "col", class: shared, title: help});
    if (!sortKey || medium.isPaper) {
        cell.append(title, small(unit) || "");
        return cell;
    }
    const turns = kind === "n" ? [`-${sortKey}`, sortKey] : [sortKey, `-${sortKey}`];
    const turn = turns.indexOf(view.get("sort"));
    const isFalling = turn >= 0 && turns[turn] !== sortKey;
    if (turn >= 0) {
        cell.setAttribute("aria-sort", isFalling ? "descending" : "ascending");
    }
    cell.append(button(`sort ${sortKey}`, () => view.set({sort: turns[turn + 1] || null}), title,
        turn >= 0 && (isFalling ? "\u00a0↓" : "\u00a0↑"), small(unit)));
    return cell;
}

/**
 * What a phone shows under the set-up's name in place of that cell; see web/page.css.
 * @param {Element} cell
 */
const echo = cell => cell.matches(".flag:not(:empty)") && make("small", {"data-words": `${cell.textContent}`,
    class: `echo ${cell.matches(".warning") ? "warning" : (cell.firstElementChild || {className: ""}).className}`});

/**
 * @template Row
 * @param {Field<Row>[]} fields
 * @param {Row[]} rows
 * @param {(row: Row) => string[]} bandOf
 */
function makeOne(fields, rows, bandOf) {
    const body = make("tbody");
    rows.forEach((row, index) => {
        const [band, sentence] = bandOf(row);
        if (band && (!index || band !== bandOf(rows[index - 1])[0])) {
            body.append(make("tr", {class: "band"},
                make("th", {colspan: `${fields.length}`},
                    make("span", {}, band, Boolean(sentence) && make("p", {}, sentence)))));
        }
        const cells = fields.slice(1).map(field => make("td", {class: field.kind || ""}, ...field.cell(row)));
        body.append(make("tr", {}, make("th", {scope: "row"}, ...fields[0].cell(row), ...cells.map(echo)), ...cells));
    });
    return make("div", {class: "scroll", tabindex: "0"},
        make("table", {class: "pinned"}, make("thead", {}, make("tr", {}, ...fields.map(heading))), body));
}

/**
 * @template Row
 * @param {Field<Row>[]} fields
 * @param {Row[]} rows
 * @param {(row: Row) => string[]} bandOf a heading over neighbouring rows, and any sentence below it; [] for none
 */
export function makeTable(fields, rows, bandOf = () => []) {
    const others = fields.slice(PINNED);
    const count = medium.isPaper ? Math.max(Math.ceil(others.length / FIELDS_ON_PAPER), 1) : 1;
    const width = Math.ceil(others.length / count);
    return make("div", {}, ...Array.from({length: count}, (_, i) =>
        makeOne([...fields.slice(0, PINNED), ...others.slice(i * width, (i + 1) * width)], rows, bandOf)));
}

/**
 * Leaves out the fields, other than the pinned ones, that no row has anything for.
 * @template Row
 * @param {Field<Row>[]} fields
 * @param {Row[]} rows
 */
export const withContent = (fields, rows) =>
    fields.filter((field, place) => place < PINNED || rows.some(row => field.cell(row).some(Boolean)));

/**
 * Opens a point's details, and keeps the table's page.
 * @param {import("./data.js").Point | undefined} point none closes them
 */
export const openPoint = point => view.set({point: point ? keyOf(point) : null, page: view.get("page") || null});

/**
 * A set-up's name, which opens the point.
 * @param {import("./data.js").Point} point
 * @param {Child} before
 */
export const pointButton = (point, before = false) =>
    button(`point ${point.point_id}`, () => openPoint(point), mark(point.style), before, point.setup);

/**
 * The items of the view's page, and the buttons that turn it. Paper gets them all.
 * @template Item
 * @param {Item[]} items
 * @param {number} size
 * @param {string} noun for the items, in the plural
 */
export function paginate(items, size, noun) {
    const last = Math.ceil(items.length / size);
    if (last <= 1 || medium.isPaper) {
        return {shown: items, pager: /** @type {Child} */ (false)};
    }
    const page = Math.min(Math.max(Math.trunc(Number(view.get("page"))) || 1, 1), last);
    const shown = items.slice((page - 1) * size, page * size);
    /** @param {string} text @param {number} to */
    const turner = (text, to) => Object.assign(button(text, () => {
        view.set({page: `${to}`});
        part("tabs").scrollIntoView();
    }, text), {disabled: to < 1 || to > last});
    const from = (page - 1) * size;
    return {shown, pager: make("div", {class: "controls pager"}, turner("Previous", page - 1), turner("Next", page + 1),
        make("p", {}, `${noun} ${rounded(from + 1)} to ${rounded(from + shown.length)} of ${rounded(items.length)}`))};
}
