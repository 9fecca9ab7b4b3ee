// What Chart.js doesn't draw itself: the paper, the rules, the marks' rings and verdicts, and a crowd of marks.

/** @typedef {import("chart.js").Chart} Chart */
/** @typedef {import("./plot.js").Drawing} Drawing */
/** @typedef {import("./plot.js").Dot} Dot */

const SQUARE = 4; // pixels
const PALE = 0.4; // how much of its colour a likely mark keeps

/** @param {Dot} dot */
const isHollow = dot => dot.verdict === "unsure" || dot.verdict === "fails";

/**
 * A level rule has its name in the margin at its end, a word to a line. One that lies outside the axis is only named.
 * A name above the chart is left out where it would cover another.
 * @param {Chart} chart
 * @param {"x" | "y"} side
 * @param {{at: number, label: string}} rule
 * @param {number[][]} taken the left and right ends of the names above the chart
 */
function drawRule({ctx, scales, chartArea: area}, side, {at, label}, taken) {
    const scale = scales[side];
    const place = scale.getPixelForValue(at);
    const isOutside = at < scale.min || at > scale.max;
    const text = isOutside ? `${label} is off the chart` : label;
    const {width} = ctx.measureText(text);
    if (side === "y" && !isOutside) {
        label.split(" ").forEach((word, i, all) =>
            ctx.fillText(word, area.right + 5, place + 10 + 13 * (i - all.length / 2)));
    } else {
        const left = Math.max(area.left, Math.min(isOutside ? Infinity : place - width / 2, area.right - width));
        if (taken.every(([from, to]) => left > to + 4 || left + width < from - 4)) {
            taken.push([left, left + width]);
            ctx.fillText(text, left, area.top - 5);
        }
    }
    if (!isOutside) {
        ctx.beginPath();
        ctx.moveTo(side === "x" ? place : area.left, side === "x" ? area.top : place);
        ctx.lineTo(side === "x" ? place : area.right, side === "x" ? area.bottom : place);
        ctx.stroke();
    }
}

/**
 * @param {Chart} chart
 * @param {Drawing} drawing
 * @param {number} index of the line
 * @param {(dot: Dot) => boolean} test for the dots that get a circle
 * @param {number} scale of its radius, against the mark's
 */
function traceCircles(chart, drawing, index, test, scale) {
    const marks = chart.getDatasetMeta(index).data;
    chart.ctx.beginPath();
    drawing.lines[index].dots.forEach((dot, place) => {
        if (test(dot)) {
            const {x, y, options} = marks[place];
            const radius = scale * (/** @type {{radius: number}} */ (options).radius || SQUARE);
            chart.ctx.moveTo(x + radius, y);
            chart.ctx.arc(x, y, radius, 0, 2 * Math.PI);
        }
    });
}

/**
 * Strikes out the marks that fail the SLO.
 * @param {Chart} chart
 * @param {import("./plot.js").Line} line
 * @param {number} index of the line
 */
function drawCrosses(chart, line, index) {
    const ctx = chart.ctx;
    ctx.beginPath();
    chart.getDatasetMeta(index).data.forEach(({x, y, options}, place) => {
        const reach = /** @type {{radius: number}} */ (options).radius || SQUARE * 0.75;
        for (const slope of line.dots[place].verdict === "fails" ? [1, -1] : []) {
            ctx.moveTo(x - reach, y - slope * reach);
            ctx.lineTo(x + reach, y + slope * reach);
        }
    });
    ctx.stroke();
}

/**
 * Many times as fast as Chart.js's own marks.
 * @param {Chart} chart
 * @param {import("./plot.js").Line} line
 * @param {number} index of the line
 * @param {import("./data.js").Palette} colours
 */
function drawSquares(chart, line, index, colours) {
    const ctx = chart.ctx;
    Object.assign(ctx, {fillStyle: line.colour(colours), strokeStyle: line.colour(colours), lineWidth: 1});
    (line.mark ? chart.getDatasetMeta(index).data : []).forEach(({x, y}, place) => {
        const [left, top] = [Math.round(x - SQUARE / 2), Math.round(y - SQUARE / 2)];
        ctx.globalAlpha = line.dots[place].verdict === "likely" ? PALE : 1;
        if (isHollow(line.dots[place])) {
            ctx.strokeRect(left + 0.5, top + 0.5, SQUARE - 1, SQUARE - 1);
        } else {
            ctx.fillRect(left, top, SQUARE, SQUARE);
        }
    });
}

/**
 * @param {Drawing} drawing
 * @param {import("./data.js").Palette} colours
 * @param {boolean} isCrowded whether the marks are left to it
 * @returns {import("chart.js").Plugin}
 */
export const overlay = (drawing, colours, isCrowded) => ({
    id: "overlay",
    beforeDraw({ctx, width, height}) {
        ctx.fillStyle = colours.paper;
        ctx.fillRect(0, 0, width, height);
    },
    beforeDatasetsDraw(chart) {
        Object.assign(chart.ctx, {strokeStyle: colours.warning, lineWidth: isCrowded ? 1 : 1.5});
        for (const index of drawing.lines.keys()) {
            traceCircles(chart, drawing, index, dot => Boolean(dot.isWarned), isCrowded ? 1 : 1.6);
            chart.ctx.stroke();
        }
    },
    afterDatasetDraw(chart, {index}) {
        chart.ctx.save();
        if (isCrowded) {
            drawSquares(chart, drawing.lines[index], index, colours);
        } else {
            chart.ctx.fillStyle = colours.paper;
            traceCircles(chart, drawing, index, isHollow, 0.5);
            chart.ctx.fill();
            chart.ctx.globalAlpha = 1 - PALE;
            traceCircles(chart, drawing, index, dot => dot.verdict === "likely", 0.8);
            chart.ctx.fill();
        }
        Object.assign(chart.ctx, {globalAlpha: 1, lineWidth: 1.2,
            strokeStyle: isCrowded ? drawing.lines[index].colour(colours) : colours.ink});
        drawCrosses(chart, drawing.lines[index], index);
        chart.ctx.restore();
    },
    afterDatasetsDraw(chart) {
        const ctx = chart.ctx;
        ctx.save();
        Object.assign(ctx, {strokeStyle: colours.ink, fillStyle: colours.ink, lineWidth: 1, textAlign: "left",
            textBaseline: "alphabetic", font: "12px system-ui, Helvetica, Arial, sans-serif"});
        ctx.setLineDash([5, 4]);
        /** @type {number[][]} */
        const taken = [];
        for (const side of /** @type {const} */ (["x", "y"])) {
            (drawing[side].rules || []).forEach(rule => drawRule(chart, side, rule, taken));
        }
        ctx.restore();
    },
});
