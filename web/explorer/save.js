// Files and text that the reader takes away.

import {make} from "./dom.js";

/**
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
    const href = URL.createObjectURL(content);
    make("a", {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * A spreadsheet would run text that starts like a formula, so that gets an apostrophe, as in benchdb's own CSV.
 * @param {number | string} value
 */
function csvCell(value) {
    if (typeof value === "number") {
        return Number.isFinite(value) ? `${value}` : "";
    }
    const text = /^ *[=+\-@\t\r]/.test(value) ? `'${value}` : value;
    return /[",;\t\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
}

/**
 * @param {string} name
 * @param {(number | string)[][]} lines the first is the header
 */
export function saveCsv(name, lines) {
    saveFile(name, new Blob(lines.map(line => `${line.map(csvCell).join(",")}\n`), {type: "text/csv"}));
}

/**
 * Copies text, and says so on the button. Where the browser refuses, it offers the text to be copied by hand.
 * @param {HTMLElement} button
 * @param {string} text
 */
export function copy(button, text) {
    const label = button.dataset.label || `${button.textContent}`;
    button.dataset.label = label;
    Promise.resolve().then(() => navigator.clipboard.writeText(text)).then(() => {
        button.textContent = "Copied";
        setTimeout(() => {
            button.textContent = label;
        }, 1500);
    }, () => prompt("Copy this:", text));
}
