// A list of check boxes that drops down from a <details class="menu">.

import {fill, make, note, small} from "./dom.js";

/** @typedef {{value: string, text: string, remark: string}} Choice */

const MOST_CHOICES = 200;
const FEW_CHOICES = 12;

/**
 * @param {HTMLDetailsElement} menu
 * @param {() => Choice[]} listChoices called each time that it opens
 * @param {() => string[]} listChosen
 * @param {(values: string[]) => void} choose
 */
export function setUpMenu(menu, listChoices, listChosen, choose) {
    /** @param {Choice} choice */
    function checkBox({value, text, remark}) {
        const box = make("input", {type: "checkbox", value});
        box.checked = listChosen().includes(value);
        box.addEventListener("change", () =>
            choose(box.checked ? [...listChosen(), value] : listChosen().filter(other => other !== value)));
        return make("label", {}, box, make("span", {}, text), small(remark));
    }

    menu.addEventListener("toggle", () => {
        const choices = menu.open ? listChoices() : [];
        const finder = make("input", {type: "search", placeholder: "Find", "aria-label": "Find in this list"});
        const list = make("div");
        const show = () => {
            const found = choices.filter(choice => choice.text.toLowerCase().includes(finder.value.toLowerCase()));
            fill(list, [...found.slice(0, MOST_CHOICES).map(checkBox),
                found.length > MOST_CHOICES && note(`Type to find the other ${found.length - MOST_CHOICES}.`)]);
        };
        finder.addEventListener("input", show);
        show();
        menu.classList.toggle("leftwards", menu.getBoundingClientRect().left > innerWidth - 420);
        fill(menu.children[1], [choices.length > FEW_CHOICES && finder, list]);
    });
    menu.addEventListener("keydown", event => {
        if (event.key === "Escape") {
            menu.open = false;
            /** @type {HTMLElement} */ (menu.children[0]).focus();
        }
    });
    for (const kind of ["click", "focusin"]) {
        document.addEventListener(kind, event => {
            menu.open = menu.open && event.composedPath().includes(menu);
        });
    }
}
