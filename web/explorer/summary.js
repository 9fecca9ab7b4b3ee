// Leads from the summary into the explorer: a chart's mark opens its point, and a card's button its workload.

import {columnsNamed, textOf} from "./columns.js";
import {points, pointWithId} from "./data.js";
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

/** @param {Point} point */
function exploreWorkloadOf(point) {
    const hasOtherKinds = points.some(other =>
        other.kind !== point.kind && other.common_model === point.common_model && other.workload === point.workload);
    const filters = columnsNamed("common_model", "workload", hasOtherKinds ? "kind" : "")
        .map(label => [filterKey(label), textOf(label, point)]);
    view.set({...clearingFilters(), ...Object.fromEntries(filters), tab: "chart"});
    part("explorer").scrollIntoView();
    part("chart").focus({preventScroll: true});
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
    for (const chart of document.querySelectorAll("svg")) {
        chart.addEventListener("click", event => openMarkNear(chart, event));
    }
    for (const element of document.querySelectorAll("[data-workload-of]")) {
        const point = pointOf(element, "data-workload-of");
        element.toggleAttribute("hidden", !point);
        element.addEventListener("click", () => point && exploreWorkloadOf(point));
    }
}
