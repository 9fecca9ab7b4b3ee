// The explorer: sets its parts up, and draws them again whenever the view changes.

import {drawChartTab, setUpChartTab} from "./chart_tab.js";
import {points} from "./data.js";
import {drawDetails, setUpDetails} from "./details.js";
import {button, fill, make, part} from "./dom.js";
import {describeFilters, selectPoints} from "./filter.js";
import {drawFilterBar, setUpFilterBar} from "./filter_bar.js";
import {counted, rounded} from "./format.js";
import {drawHistoryTab, hasHistory} from "./history_tab.js";
import {watchMedium} from "./medium.js";
import {drawFigures} from "./plot.js";
import {drawPointsTable, inTableOrder, setUpPointsTable} from "./points_table.js";
import {describeSlo, faults, readQuestion} from "./question.js";
import {setUpRankingForm} from "./ranking_form.js";
import {drawRankingTab} from "./ranking_tab.js";
import {copy} from "./save.js";
import {setUpSummary} from "./summary.js";
import {drawLogsTab, hasLooseLogs} from "./traces.js";
import * as view from "./view.js";

/** @typedef {import("./data.js").Point} Point */

/** @type {{name: string, title: string, isThere: boolean, draw: (selected: Point[]) => void}[]} */
const TABS = [
    {name: "table", title: "Table", isThere: points.length > 0, draw: drawPointsTable},
    {name: "chart", title: "Chart", isThere: points.length > 0, draw: drawChartTab},
    {name: "ranking", title: "Ranking", isThere: points.length > 0, draw: drawRankingTab},
    {name: "history", title: "History", isThere: hasHistory, draw: drawHistoryTab},
    {name: "logs", title: "GPU logs", isThere: hasLooseLogs || !points.length, draw: drawLogsTab},
].filter(tab => tab.isThere);

/** @param {Point[]} selected */
function drawStatus(selected) {
    const curves = new Set(selected.map(point => point.series_id)).size;
    const filters = describeFilters();
    fill(part("status"), [
        make("b", {}, !selected.length ? "No point matches."
            : `${selected.length < points.length ? `${rounded(selected.length)} of ` : ""}` +
                `${counted(points.length, "point")}, on ${counted(curves, "curve")}.`),
        make("span", {class: "note"}, filters && ` Chosen by ${filters}.`,
            points.some(point => point.served > 0) && ` SLO: ${describeSlo()}.`),
        faults() !== "" && make("b", {class: "warning"}, ` ${faults()}`)]);
}

/** @param {Point[]} selected */
function drawTab(selected) {
    const open = TABS.find(tab => tab.name === view.get("tab")) || TABS[0];
    fill(part("tabs"), TABS.map(({name, title}) => {
        const tab = button(name, () => view.set({tab: name}), title);
        tab.setAttribute("aria-pressed", `${name === open.name}`);
        return tab;
    }));
    for (const panel of document.querySelectorAll("[data-tab]")) {
        panel.toggleAttribute("hidden", !`${panel.getAttribute("data-tab")}`.split(" ").includes(open.name));
    }
    open.draw(selected);
}

let drawnView = "";

/** Opening a point leaves the rest as it is, so that the reader's place and focus are kept. */
function draw() {
    const keys = view.keys().filter(key => key !== "point").sort();
    const wanted = JSON.stringify(keys.map(key => [key, view.getAll(key)]));
    readQuestion();
    part("explorer").classList.toggle("in-use", view.keys().length > 0);
    if (wanted !== drawnView) {
        const selected = selectPoints();
        drawnView = wanted;
        drawFilterBar();
        drawStatus(selected);
        drawTab(selected);
    }
    drawDetails(() => inTableOrder(selectPoints()));
    drawFigures();
}

document.documentElement.classList.add("running");
[setUpSummary, setUpFilterBar, setUpPointsTable, setUpChartTab, setUpRankingForm, setUpDetails]
    .forEach(each => each());
part("copy-link").addEventListener("click", () => copy(part("copy-link"), view.link()));
part("reset").addEventListener("click", () => view.set(view.clearing(key => key !== "tab")));
watchMedium(() => {
    drawnView = "";
    draw();
});
view.watch(draw);
if (view.hasView()) {
    part("explorer").scrollIntoView();
}
