// A ranking in words: the remark on each entry, and the sentences on each contest.

import {counted, rounded} from "./format.js";
import {groupBy} from "./lists.js";
import {question, verdictWords} from "./question.js";

/** @typedef {import("./ranking.js").Entry} Entry */

const MOST_NAMED = 4;
const TIE = 1.02;
const CLOSE = 1.1; // a lead under this is worth a second run

/**
 * What keeps a set-up that meets the SLO from a score; "" for nothing.
 * @param {Entry} entry
 */
const lackOf = entry => !entry.met || !Number.isNaN(entry.score) ? ""
    : Number.isNaN(entry.point.gpus) && !entry.figure.endsWith("_throughput") ? "no GPU count"
        : question.byCost && !Number.isNaN(entry.throughput) ? "no price" : "no figure";

/** @param {Entry[]} entries */
function nameSome(entries) {
    const names = entries.slice(0, MOST_NAMED).map(entry => entry.point.setup).join(", ");
    return entries.length > MOST_NAMED ? `${names} and ${entries.length - MOST_NAMED} more` : names;
}

/** @param {Entry} entry */
export function remark(entry) {
    if (entry.undecided) {
        return "too many requests to judge here";
    }
    const isUnsized = entry.met && question.demand > 0 && Number.isNaN(entry.replicas);
    return [entry.tied && "tied", verdictWords(entry.judged) !== "meets" && verdictWords(entry.judged),
        lackOf(entry),
        !entry.believed && "set aside for its warning",
        !Number.isNaN(entry.rank) && entry.point.served > 0 && entry.atTop && "may take more load",
        entry.estimatedX > entry.point.x && `limit estimated near ${Number(entry.estimatedX.toPrecision(2))}`,
        isUnsized && "no requests/s to size it by",
    ].filter(Boolean).join(", ");
}

/**
 * One user gains nothing from a figure per GPU, so this names a rival with more in total.
 * @param {Entry[]} entries
 */
function fastestInTotal([winner, ...others]) {
    /** @param {Entry} entry */
    const total = entry => entry.score * entry.point.gpus;
    const [fastest] = others.filter(entry => total(entry) > TIE * total(winner)).sort((a, b) => total(b) - total(a));
    const {x, x_name: name, served} = winner.point;
    const isOneUser = name ? x === 1 && name !== "request_rate" : !(served > 0);
    return fastest && isOneUser && winner.figure.endsWith("_gpu") &&
        `That is one user's speed, divided by the GPUs. In total, ${fastest.point.setup} is the fastest.`;
}

/**
 * The winner, its margin, and what could overturn it.
 * @param {Entry[]} entries
 */
export function tell(entries) {
    const [winner] = entries;
    const rival = entries.find(entry => entry !== winner && !entry.tied && !Number.isNaN(entry.rank));
    const isLower = winner.merit < 0;
    const lead = rival ? (winner.score / rival.score) ** (isLower ? -1 : 1) : NaN;
    const open = entries.filter(entry => entry.unsureMerit > winner.merit).length;
    const ties = entries.filter(entry => entry.tied && entry !== winner).length;
    const without = winner.rankWithoutSlo === 1 && entries.length > 1
        ? ` Without limits on latency, ${winner.point.setup} leads.` : "";
    const undecided = entries.filter(entry => entry.undecided);
    if (undecided.length) {
        return `This page can't name a winner under your limits, since it lacks the requests of ${
            nameSome(undecided)}. benchdb best can.`;
    }
    const unranked = [...groupBy(entries.filter(lackOf), lackOf)]
        .map(([lack, some]) => `Not ranked, with ${lack}: ${nameSome(some)}.`).join(" ");
    const load = [winner.point.load, winner.requestThroughput > 0 && `serving ${rounded(winner.requestThroughput)} ` +
        "requests/s"].filter(Boolean).join(", ");
    const standing = entries.length === 1 ? "the only set-up"
        : `${ties ? "one of " : ""}the ${question.byCost ? "cheapest" : "best"}`;
    return Number.isNaN(winner.rank)
        ? unranked ? `No set-up can be ranked. ${unranked}`
            : `No set-up is shown to meet the SLO.${without}`
        : [`${winner.point.setup} is ${standing}${
            unranked && " of those that can be ranked"} (${load}).`,
            ties > 0 && `It is tied with ${counted(ties, "other")}.`,
            rival && Number.isFinite(lead) && `It ${isLower
                ? `${question.byCost ? "costs" : "takes"} ${Math.round(100 - 100 / lead)}% less`
                : `serves ${Math.round(100 * lead - 100)}% more`} than ${rival.point.setup}.`,
            rival && !ties && lead < CLOSE && Math.min(winner.n, rival.n) < 2 &&
                "So small a lead needs repeats to be sure.",
            rival && winner.figure.endsWith("_throughput") && Number.isNaN(winner.point.gpus) &&
                "Its GPU count is unknown, so it may lead by its size alone.",
            winner.judged.verdict === "likely" && "That load likely meets the SLO, by an estimate from its summary.",
            fastestInTotal(entries), unranked,
            open > 0 && `${counted(open, "set-up")} might do better at a load that is not proven.`,
        ].filter(Boolean).join(" ");
}
