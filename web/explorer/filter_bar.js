// The search box, a menu for each label, and a chip for each value that is chosen.

import {labels, textOf} from "./columns.js";
import {points} from "./data.js";
import {button, fill, find, make, part} from "./dom.js";
import {activeFilters, filterKey, selectPoints} from "./filter.js";
import {rounded} from "./format.js";
import {groupBy, order} from "./lists.js";
import {setUpMenu} from "./menu.js";
import * as view from "./view.js";

/** @typedef {import("./columns.js").Column} Column */

const FIRST_MENUS = 9;

const search = find("search", HTMLInputElement);

/** @param {Column} label */
function makeMenu(label) {
    const key = filterKey(label);
    const menu = make("details", {class: "menu", "data-label": label.name}, make("summary", {}, label.title),
        make("div"));
    const listChoices = () => {
        const groups = groupBy(selectPoints(label), point => textOf(label, point));
        return [...new Set([...groups.keys(), ...view.getAll(key)])].sort(order).map(value =>
            ({value, text: value || "none", remark: rounded((groups.get(value) || []).length)}));
    };
    setUpMenu(menu, listChoices, () => view.getAll(key), values => view.set({[key]: values}));
    return menu;
}

/** @param {Column} label */
const varies = label =>
    label.name === "verdict" || points.some(point => !Object.is(label.value(point), label.value(points[0])));

const menus = labels.filter(varies).map(label => ({label, menu: makeMenu(label)}));

export function setUpFilterBar() {
    search.addEventListener("input", () => view.set({q: search.value || null}, true));
    const others = menus.slice(FIRST_MENUS).map(({menu}) => menu);
    const more = button("more", () => {
        more.before(...others);
        more.remove();
        /** @type {HTMLElement} */ (others[0].children[0]).focus();
    }, "More labels…");
    fill(part("facets"), [...menus.slice(0, FIRST_MENUS).map(({menu}) => menu), others.length > 0 && more]);
}

export function drawFilterBar() {
    search.value = view.get("q");
    for (const {label, menu} of menus) {
        menu.classList.toggle("active", view.has(filterKey(label)));
    }
    fill(part("chips"), activeFilters().flatMap(label => view.getAll(filterKey(label)).map((value, _, values) => {
        const text = `${label.title}: ${value || "none"}`;
        const chip = button(text, () => {
            view.set({[filterKey(label)]: values.filter(other => other !== value)});
            part("reset").focus({preventScroll: true});
        }, `${text} ×`);
        chip.className = "chip";
        chip.setAttribute("aria-label", `Remove the filter ${text}`);
        return chip;
    })));
}
