// Reads the tables that src/report/page/packing.h describes.

/** @typedef {(number | null)[] | {texts: string[], at: number[]}} PackedColumn */
/** @typedef {{count: number, columns: Record<string, PackedColumn | undefined>}} Packed */

/**
 * The values of one column. An unknown number is NaN and an unknown text is "". A column that is not there is empty.
 * @param {Packed} table
 * @param {string} name
 * @returns {(number | string)[]}
 */
export function unpackColumn(table, name) {
    const column = table.columns[name] || [];
    return Array.isArray(column)
        ? column.map(value => value === null ? NaN : value)
        : column.at.map(index => index < 0 ? "" : column.texts[index]);
}

/**
 * A copy of `blank` for each row, with those of its fields filled in that the table has.
 * @template {Record<string, number | string>} Row
 * @param {Packed} table
 * @param {Row} blank
 * @returns {Row[]}
 */
export function unpack(table, blank) {
    const rows = Array.from({length: table.count}, () => ({...blank}));
    for (const name of Object.keys(blank)) {
        unpackColumn(table, name).forEach((value, index) => {
            /** @type {Record<string, number | string>} */ (rows[index])[name] = value;
        });
    }
    return rows;
}

/**
 * The numbers in a text such as "1 2.5 3".
 * @param {string} text
 */
export function numbersOf(text) {
    return text ? text.split(" ").map(Number) : [];
}

/**
 * The same, two at a time, by rising x.
 * @param {string} text
 */
export function pairsOf(text) {
    const numbers = numbersOf(text);
    return Array.from({length: numbers.length / 2}, (_, i) => ({x: numbers[2 * i], y: numbers[2 * i + 1]}))
        .sort((a, b) => a.x - b.x);
}
