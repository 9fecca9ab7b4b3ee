// Each load that was measured again and again, through time, with the lasting changes that `benchdb history` finds.

import {styled} from "./colouring.js";
import {columnsNamed, titleOf} from "./columns.js";
import {changes, figureOf, points as allPoints, runsOf, tracksOf} from "./data.js";
import {fill, make, note, offer, part} from "./dom.js";
import {rounded, withDecimals} from "./format.js";
import {groupBy, least, most} from "./lists.js";
import {figure} from "./plot.js";
import {makeTable, paginate, pointButton, withContent} from "./table.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */
/** @typedef {typeof changes[number]} Change */

const TRACKS_ON_A_PAGE = 6;
const DAY = 86400; // s
const metrics = columnsNamed("output_throughput", "total_throughput", "median_ttft_ms", "p99_ttft_ms",
    "mean_ttft_ms", "median_tpot_ms", "p99_tpot_ms", "mean_tpot_ms", "median_e2e_ms", "mean_e2e_ms");
const changesOf = groupBy(changes, change => change.track);

/** @param {Point} point */
const trackOf = point => tracksOf(point.point_id).map(({track}) => track)[0];

const tracks = groupBy(allPoints.filter(point => trackOf(point) !== undefined), trackOf);

export const hasHistory = tracks.size > 0;

/** @param {number} day since 1970 */
const dateOf = day => new Date(day * DAY * 1000).toISOString().slice(0, 10);

/**
 * "abc → def", for the commits or else the versions on each side of a change.
 * @param {Change} change
 */
function between(change) {
    const sides = change.commit_id ? [change.previous_commit_id, change.commit_id]
        : [change.previous_framework_version, change.framework_version];
    return [...new Set(sides)].filter(Boolean).join(" → ");
}

/** @param {Change} change */
const signed = ({change_pct: pct}) => `${pct > 0 ? "+" : ""}${withDecimals(pct, 1)}%`;

/** @type {import("./table.js").Field<Change>[]} */
const FIELDS = [
    {title: "figure", cell: change => columnsNamed(change.metric).map(titleOf)},
    {title: "since", cell: change => [change.measured_at.slice(0, 10)]},
    {title: "change", kind: "n", cell: change => [make("span", {class: change.verdict},
        `${signed(change)}, ${change.verdict}`)]},
    {title: "before", kind: "n", cell: change => [rounded(change.before)]},
    {title: "after", kind: "n", cell: change => [rounded(change.after)]},
    {title: "commit or version", kind: "words", cell: change => [between(change)]},
    {title: "settings", kind: "words", cell: change => [change.settings]},
    {title: "first point after", kind: "words", cell: change => (tracks.get(change.track) || [])
        .filter(point => runsOf(point.point_id).some(run => run.measured_at === change.measured_at))
        .slice(0, 1).map(point => pointButton(point))},
];

/**
 * Every run as a dot, and the level between the changes as a line.
 * @param {Point[]} members
 * @param {Change[]} found
 * @param {import("./columns.js").Column} metric
 */
function chartOf(members, found, metric) {
    const runs = members.flatMap(point => runsOf(point.point_id));
    const dots = runs.map(run => ({x: run.unix_s / DAY, y: figureOf(run, metric.name)}))
        .filter(dot => !Number.isNaN(dot.x + dot.y)).sort((a, b) => a.x - b.x);
    const steps = found.filter(change => change.metric === metric.name).map(change => ({...change,
        at: least(runs.filter(run => run.measured_at === change.measured_at).map(run => run.unix_s / DAY))}));
    const days = dots.map(dot => dot.x);
    const levels = !steps.length ? [] : [{x: least(days), y: steps[0].before},
        ...steps.flatMap(({at, before, after}) => [{x: at, y: before}, {x: at, y: after}]),
        {x: most(days), y: steps[steps.length - 1].after}];
    return !dots.length ? note(`It has no ${metric.title}.`) : figure(titleOf(metric), {
        x: {title: "", name: dateOf, rules: steps.map(step => ({at: step.at, label: signed(step)}))},
        y: {title: metric.unit},
        lines: [{label: "run", dots, ...styled(members[0].style), isLoose: true},
            {label: "level", dots: levels, colour: colours => colours.faint}],
    });
}

/** @param {Point[]} points */
export function drawHistoryTab(points) {
    const metric = metrics.find(column => column.name === view.get("metric")) || metrics[0];
    const select = make("select", {"data-key": "metric"});
    offer(select, metrics.map(column => [column.name, titleOf(column)]), metric ? metric.name : "");
    select.addEventListener("change", () => view.set({metric: select.value}));
    const selected = [...new Set(points.map(trackOf))].filter(track => tracks.has(track))
        .sort((a, b) => Number(changesOf.has(b)) - Number(changesOf.has(a)));
    const {shown, pager} = paginate(selected, TRACKS_ON_A_PAGE, "Loads");
    fill(part("history"), [
        note("A load is followed through time, across commits and versions, once it was measured on six occasions. " +
            "A change has to last for three, so one bad night is none."),
        make("div", {class: "controls fields"}, make("label", {}, "Figure", select)),
        !selected.length && note("None of the selected points has such a history."),
        ...shown.map(track => {
            const members = tracks.get(track) || [];
            const found = changesOf.get(track) || [];
            const {setup, load, group} = members[0];
            return make("article", {},
                make("h3", {}, `${found.length ? found[0].setup || setup : setup}, ${load} `, make("small", {}, group)),
                Boolean(metric) && chartOf(members, found, metric),
                found.length ? makeTable(withContent(FIELDS, found), found) : note("No lasting change."));
        }), pager]);
}
