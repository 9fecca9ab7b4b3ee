// Whether the page is being drawn for the screen or for paper.

import {words} from "./data.js";

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export const medium = {isPaper: false};

export const palette = () => darkScheme.matches && !medium.isPaper ? words.dark : words.light;

/**
 * Draws again for paper, with every fold open, and afterwards puts all back.
 * @param {() => void} draw
 */
export function watchMedium(draw) {
    /** @type {HTMLDetailsElement[]} */
    let folds = [];
    /** @param {boolean} isPaper */
    function change(isPaper) {
        medium.isPaper = isPaper;
        document.documentElement.classList.toggle("paper", isPaper);
        folds.forEach(fold => {
            fold.open = isPaper;
        });
        draw();
    }
    addEventListener("beforeprint", () => {
        folds = [...document.querySelectorAll("details")].filter(fold => !fold.open && !fold.matches(".menu"));
        change(true);
    });
    addEventListener("afterprint", () => change(false));
    darkScheme.addEventListener("change", draw);
}
