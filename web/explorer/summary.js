// Leads from the summary into the explorer: a mark or a finding opens its point, a change its history, and a card's
// button its workload.

import {columnsNamed, textOf} from "./columns.js";
import {changes, points, pointWithId, tracksOf} from "./data.js";
import {part} from "./dom.js";
import {clearingFilters, filterKey} from "./filter.js";
import {nearest} from "./lists.js";
import {openPoint} from "./table.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */

/**
 * Undefined for a point that the explorer lacks.
 * @param {Element} element
 * @param {string} attribute
 */
const pointOf = (element, attribute) => pointWithId.get(Number(element.getAttribute(attribute)));

/**
 * @param {Point} point
 * @param {Record<string, string>} tab the keys of the view that show it
 * @param {string[]} labels beside its model and workload, that the points shown share with it
 */
function explore(point, tab, ...labels) {
    const hasOtherKinds = points.some(other =>
        other.kind !== point.kind && other.common_model === point.common_model && other.workload === point.workload);
    const filters = columnsNamed("common_model", "workload", hasOtherKinds ? "kind" : "", ...labels)
        .map(label => [filterKey(label), textOf(label, point)]);
    view.set({...clearingFilters(), ...Object.fromEntries(filters), ...tab});
    part("explorer").scrollIntoView();
    part(tab.tab === "chart" ? "chart" : "search").focus({preventScroll: true});
}

/**
 * A link within the page leaves the address alone, which holds the view.
 * @param {Element} link
 */
function follow(link) {
    const change = changes[Number(link.getAttribute("data-change") || NaN)];
    const changed = change && points.find(point => tracksOf(point.point_id).some(({track}) => track === change.track));
    const point = pointOf(link, "data-point");
    if (point) {
        openPoint(point);
    } else if (changed) {
        explore(changed, {tab: "history", metric: change.metric}, "load");
    } else {
        const section = part(`${link.getAttribute("href")}`.slice(1));
        section.tabIndex = -1;
        section.focus({preventScroll: true});
        section.scrollIntoView();
    }
}

/**
 * @param {SVGElement} chart
 * @param {MouseEvent} event
 */
function openMarkNear(chart, event) {
    const marks = [...chart.querySelectorAll("[data-point]")].reverse();
    const middles = marks.map(mark => mark.getBoundingClientRect())
        .map(box => ({x: box.x + box.width / 2, y: box.y + box.height / 2}));
    const mark = marks[nearest(middles, event.clientX, event.clientY)];
    if (mark && pointOf(mark, "data-point")) {
        openPoint(pointOf(mark, "data-point"));
    }
}

export function setUpSummary() {
    document.addEventListener("click", event => {
        const link = event.target instanceof Element && event.target.closest("a[href^='#']");
        if (link) {
            event.preventDefault();
            follow(link);
        }
    });
    for (const chart of document.querySelectorAll("svg")) {
        chart.addEventListener("click", event => openMarkNear(chart, event));
    }
    for (const element of document.querySelectorAll("[data-workload-of]")) {
        const point = pointOf(element, "data-workload-of");
        element.toggleAttribute("hidden", !point);
        element.addEventListener("click", () => point && explore(point, {tab: "chart"}));
    }
}
