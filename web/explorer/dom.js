// Makes elements. A string always becomes a text node, so users' text can't become markup.

/** @typedef {Node | string | false} Child false is left out */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function make(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, value);
    }
    fill(element, children);
    return element;
}

/**
 * Replaces an element's children. If the focus was on one with a data-key, its successor gets it.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
    const focused = element.firstChild && element.contains(document.activeElement) ? document.activeElement : null;
    const key = focused && focused.getAttribute("data-key");
    element.textContent = "";
    for (const child of children) {
        if (child) {
            element.append(child);
        }
    }
    if (key) {
        focusOn(element, key);
    }
}

/**
 * @param {Element} within
 * @param {string} key
 */
export function focusOn(within, key) {
    const element = within.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (element instanceof HTMLElement) {
        element.focus({preventScroll: true});
    }
}

/**
 * An element of web/explorer.html.
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
    const element = document.getElementById(id);
    if (element instanceof kind) {
        return element;
    }
    throw new Error(`the page has no #${id}`);
}

/** @param {string} id */
export const part = id => find(id, HTMLElement);

/**
 * @param {string} key
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(key, action, ...children) {
    const element = make("button", {type: "button", "data-key": key}, ...children);
    element.addEventListener("click", action);
    return element;
}

/** @param {string} text */
export const note = text => make("p", {class: "note"}, text);

/** @param {string} text */
export const small = text => text !== "" && make("small", {}, text);

/**
 * Names with their values, side by side.
 * @param {string[][]} pairs
 */
export const facts = pairs => make("dl", {class: "facts"},
    ...pairs.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))));

/**
 * Gives a list its choices, as pairs of a value and its text.
 * @param {HTMLSelectElement} select
 * @param {string[][]} choices
 * @param {string} chosen
 */
export function offer(select, choices, chosen) {
    const options = select.options;
    if (options.length !== choices.length || choices.some(([value], index) => options[index].value !== value)) {
        fill(select, choices.map(([value, text]) => make("option", {value}, text)));
    }
    select.value = chosen;
}
