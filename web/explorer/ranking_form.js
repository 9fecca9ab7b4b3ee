// The fields in which the reader types an SLO, prices and a demand.

import {fill, find, make, offer} from "./dom.js";
import {dollars} from "./format.js";
import {groupBy, order} from "./lists.js";
import {faults, folded, priceSetting, question, settings, valueOf} from "./question.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */

const form = find("assumptions", HTMLFormElement);
const by = make("select", {name: "by"});
const priceFields = make("div", {class: "controls fields prices", role: "group", "aria-label": "Prices"});

/** @type {Map<string, HTMLLabelElement>} */
const fields = new Map();

/**
 * A number field has the value "" also when it holds what is no number.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
const typedIn = field => field.validity.badInput ? "?" : field.value;

/**
 * A field is made once, and is left alone while the reader types in it.
 * @param {import("./question.js").Setting} setting
 */
function fieldFor(setting) {
    const field = fields.get(setting.key) || make("label", {}, setting.label,
        make("input", {type: "number", name: setting.key, min: "0", max: `${setting.max}`, step: "any"}));
    const input = /** @type {HTMLInputElement} */ (field.lastChild);
    const isFaulty = faults([setting]) !== "";
    input.setAttribute("aria-invalid", `${isFaulty}`);
    fields.set(setting.key, field);
    if (document.activeElement !== input || !view.has(setting.key) || view.get(setting.key) !== typedIn(input)) {
        const value = isFaulty ? Number(view.get(setting.key)) : valueOf(setting);
        input.value = Number.isFinite(value) ? `${value}` : "";
    }
    return field;
}

/** @param {Point[]} points */
export function drawForm(points) {
    Object.values(settings).forEach(fieldFor);
    offer(by, [["throughput", "output per GPU"], ["cost", "cost of a token"]], question.byCost ? "cost" : "throughput");
    const hardware = [...groupBy(points.filter(point => point.hardware), point => point.hardware).keys()];
    const wanted = [...new Set(hardware.map(folded))].sort(order).map(name => fieldFor(priceSetting(name)));
    if (wanted.length !== priceFields.children.length || wanted.some((field, i) => field !== priceFields.children[i])) {
        fill(priceFields, wanted);
    }
}

/** The form in words, for paper. */
export function describeForm() {
    const prices = [...priceFields.querySelectorAll("input")].filter(input => input.value)
        .map(input => `${input.name.replace("price.", "")} ${dollars(Number(input.value))}`);
    return [`Ranked by ${by.selectedOptions[0].text}.`, question.demand > 0 && `Demand: ${question.demand} requests/s.`,
        prices.length > 0 && `A GPU for an hour: ${prices.join(", ")}.`].filter(Boolean).join(" ");
}

export function setUpRankingForm() {
    fill(form, [...Object.values(settings).map(fieldFor), make("label", {}, "Rank by", by), priceFields]);
    form.addEventListener("submit", event => event.preventDefault());
    for (const kind of ["input", "change"]) {
        form.addEventListener(kind, ({target: field}) => {
            const isField = field instanceof HTMLInputElement || field instanceof HTMLSelectElement;
            if (isField && !view.getAll(field.name).includes(typedIn(field))) {
                view.set({[field.name]: typedIn(field)}, true);
            }
        });
    }
}
