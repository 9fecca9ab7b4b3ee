// What the reader has chosen. It lives in the URL's fragment, as in #tab=chart&f.hardware=h100, and nowhere else.
// The fragment comes from outside, so each value is only ever compared, or shown as text.

/** A fragment without a "=" names a section of the page, and is no view. */
export const hasView = () => location.hash.includes("=");

const read = () => new URLSearchParams(hasView() ? location.hash.slice(1) : "");

let chosen = read();
let redraw = () => {};

/**
 * "" if it is not set.
 * @param {string} key
 */
export const get = key => chosen.get(key) || "";

/** @param {string} key */
export const getAll = key => chosen.getAll(key);

/** @param {string} key */
export const has = key => chosen.has(key);

export const keys = () => [...new Set(chosen.keys())];

/** The page's address with this view. */
export const link = () => `${location.href.split("#")[0]}#${chosen.toString() || "tab=table"}`;

/**
 * Sets each key to a value, to several, or for null to none, and goes back to the table's first page.
 * @param {Record<string, string | string[] | null>} values
 * @param {boolean} typing whether more is about to follow, so that the browser's history gets no entry
 */
export function set(values, typing = false) {
    chosen.delete("page");
    for (const [key, value] of Object.entries(values)) {
        chosen.delete(key);
        for (const item of value === null ? [] : [value].flat()) {
            chosen.append(key, item);
        }
    }
    try {
        history[typing ? "replaceState" : "pushState"](null, "", link());
    } catch (refusal) {
        // A sandboxed frame has no history to write to. The view works without.
    }
    redraw();
}

/**
 * For `set`: clears the keys that pass.
 * @param {(key: string) => boolean} test
 * @returns {Record<string, null>}
 */
export const clearing = test => Object.fromEntries(keys().filter(test).map(key => [key, null]));

/**
 * Calls `draw` now, and whenever the view changes.
 * @param {() => void} draw
 */
export function watch(draw) {
    redraw = draw;
    addEventListener("hashchange", () => {
        if (hasView() || !location.hash) {
            chosen = read();
            draw();
        }
    });
    draw();
}
