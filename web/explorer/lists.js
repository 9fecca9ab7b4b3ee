// Small questions about lists. NaN stands for an unknown number, and is passed over as SQL passes over NULL.

/**
 * The items that share a key, in the order in which the keys first come.
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 * @returns {Map<Key, Item[]>}
 */
export function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        const group = groups.get(key);
        if (group) {
            group.push(item);
        } else {
            groups.set(key, [item]);
        }
    }
    return groups;
}

/** @param {number[]} numbers */
export const known = numbers => numbers.filter(number => !Number.isNaN(number));

/** @param {number[]} numbers */
export const sum = numbers => known(numbers).length ? known(numbers).reduce((a, b) => a + b) : NaN;

/** @param {number[]} numbers */
export const mean = numbers => sum(numbers) / known(numbers).length;

/** @param {number[]} numbers */
export const most = numbers => known(numbers).length ? known(numbers).reduce((a, b) => Math.max(a, b)) : NaN;

/** @param {number[]} numbers */
export const least = numbers => -most(numbers.map(number => -number));

/** @param {number[]} numbers */
export function median(numbers) {
    const sorted = known(numbers).sort((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * The first that is known, as SQL's coalesce() gives it.
 * @param {number[]} numbers
 */
export const firstKnown = (...numbers) => known(numbers).concat(NaN)[0];

/**
 * Unknown, and not infinite, for a division by 0.
 * @param {number} top
 * @param {number} bottom
 */
export const divide = (top, bottom) => bottom === 0 ? NaN : top / bottom;

/** @param {number | string} value */
export const isUnknown = value => value === "" || Number.isNaN(value);

const collator = new Intl.Collator("en", {numeric: true});

/**
 * As people sort: tp2 before tp16, and the unknown last in either direction.
 * @param {number | string} a
 * @param {number | string} b
 * @param {number} direction 1 for rising, -1 for falling
 */
export function order(a, b, direction = 1) {
    if (a === b || isUnknown(a) || isUnknown(b)) {
        return Number(isUnknown(a)) - Number(isUnknown(b));
    }
    return direction * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`));
}

const REACH = 30; // pixels, about a fingertip

/**
 * The index of the spot that is nearest to a place; -1 if none is within reach.
 * @param {{x: number, y: number}[]} spots
 * @param {number} x
 * @param {number} y
 */
export function nearest(spots, x, y) {
    const distances = spots.map(spot => Math.hypot(spot.x - x, spot.y - y));
    return distances.indexOf(least([...distances, REACH]));
}
