// Reaches the chart's points with a pointer, a finger or the keyboard, and reads out the one that is reached.

import {make, part} from "./dom.js";
import {nearest} from "./lists.js";
import {openPoint} from "./table.js";

/** @typedef {import("./data.js").Point} Point */

const HINT = "Point at a mark to read it, and click or tap to open it. Or use the arrow keys and Enter.";

const canvas = part("chart");
const ring = make("div", {class: "cursor", hidden: ""});

/** @type {{point: Point, locate: () => {x: number, y: number}}[]} */
let stops = [];
/** @type {(point: Point) => string} */
let describe;
let current = -1;

/** @param {number} index -1 for none */
function moveTo(index) {
    const stop = stops[index];
    current = index;
    ring.hidden = !stop;
    part("reading").textContent = stop ? describe(stop.point) : HINT;
    canvas.style.cursor = stop ? "pointer" : "";
    if (stop) {
        const {x, y} = stop.locate();
        Object.assign(ring.style, {left: `${x}px`, top: `${y}px`});
    }
}

/** @param {MouseEvent} event */
function moveNear({offsetX, offsetY}) {
    moveTo(nearest(stops.map(stop => stop.locate()), offsetX, offsetY));
}

function open() {
    if (stops[current]) {
        openPoint(stops[current].point);
    }
}

/**
 * The first point of the next curve, or the last of the one before.
 * @param {number} step
 */
function nextCurve(step) {
    let index = Math.max(current, 0);
    while (stops[index + step] && current >= 0 && stops[index].point.series_id === stops[current].point.series_id) {
        index += step;
    }
    return index;
}

/** @type {Map<string, () => void>} */
const KEYS = new Map([
    ["ArrowRight", () => moveTo(Math.min(current + 1, stops.length - 1))],
    ["ArrowLeft", () => moveTo(Math.max(current - 1, 0))],
    ["ArrowDown", () => moveTo(nextCurve(1))],
    ["ArrowUp", () => moveTo(nextCurve(-1))],
    ["Home", () => moveTo(0)],
    ["End", () => moveTo(stops.length - 1)],
    ["Enter", open],
    [" ", open],
]);

export function setUpCursor() {
    canvas.after(ring);
    canvas.addEventListener("mousemove", moveNear);
    canvas.addEventListener("click", event => {
        moveNear(event);
        open();
    });
    canvas.addEventListener("keydown", event => {
        const action = KEYS.get(event.key);
        if (action && !event.altKey && !event.metaKey) {
            event.preventDefault();
            action();
        }
    });
    addEventListener("resize", () => moveTo(-1));
}

/**
 * After the chart is drawn. The cursor stays on its point if that is still there.
 * @param {typeof stops} newStops
 * @param {typeof describe} newDescribe
 */
export function showCursor(newStops, newDescribe) {
    const old = stops[current];
    [stops, describe] = [newStops, newDescribe];
    moveTo(old ? stops.findIndex(stop => stop.point === old.point) : -1);
}
