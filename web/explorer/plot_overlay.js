// What Chart.js doesn't draw itself: the paper, the rules, and the marks' rings and holes.

/** @typedef {import("chart.js").Chart} Chart */
/** @typedef {import("./plot.js").Drawing} Drawing */

/**
 * A level rule has its name in the margin at its end, a word to a line. One that lies outside the axis is only named.
 * @param {Chart} chart
 * @param {"x" | "y"} side
 * @param {{at: number, label: string}} rule
 */
function drawRule({ctx, scales, chartArea: area}, side, {at, label}) {
    const scale = scales[side];
    const place = scale.getPixelForValue(at);
    const isOutside = at < scale.min || at > scale.max;
    const text = isOutside ? `${label} is off the chart` : label;
    const lastLeft = area.right - ctx.measureText(text).width;
    if (side === "y" && !isOutside) {
        label.split(" ").forEach((word, i, all) =>
            ctx.fillText(word, area.right + 5, place + 10 + 13 * (i - all.length / 2)));
    } else {
        const left = isOutside ? lastLeft : place - ctx.measureText(text).width / 2;
        ctx.fillText(text, Math.max(area.left, Math.min(left, lastLeft)), area.top - 5);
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
 * @param {"isWarned" | "isHollow"} flag of the dots that get a circle
 * @param {number} scale of its radius, against the mark's
 */
function traceCircles(chart, drawing, index, flag, scale) {
    const marks = chart.getDatasetMeta(index).data;
    chart.ctx.beginPath();
    drawing.lines[index].dots.forEach((dot, place) => {
        if (dot[flag]) {
            const {x, y, options} = marks[place];
            const radius = scale * /** @type {{radius: number}} */ (options).radius;
            chart.ctx.moveTo(x + radius, y);
            chart.ctx.arc(x, y, radius, 0, 2 * Math.PI);
        }
    });
}

/**
 * @param {Drawing} drawing
 * @param {import("./data.js").Palette} colours
 * @returns {import("chart.js").Plugin}
 */
export const overlay = (drawing, colours) => ({
    id: "overlay",
    beforeDraw({ctx, width, height}) {
        ctx.fillStyle = colours.paper;
        ctx.fillRect(0, 0, width, height);
    },
    afterDatasetDraw(chart, {index}) {
        Object.assign(chart.ctx, {strokeStyle: colours.warning, fillStyle: colours.paper, lineWidth: 1.5});
        traceCircles(chart, drawing, index, "isHollow", 0.36);
        chart.ctx.fill();
        traceCircles(chart, drawing, index, "isWarned", 1.6);
        chart.ctx.stroke();
    },
    afterDatasetsDraw(chart) {
        const ctx = chart.ctx;
        ctx.save();
        Object.assign(ctx, {strokeStyle: colours.ink, fillStyle: colours.ink, lineWidth: 1, textAlign: "left",
            textBaseline: "alphabetic", font: "12px system-ui, Helvetica, Arial, sans-serif"});
        ctx.setLineDash([5, 4]);
        for (const side of /** @type {const} */ (["x", "y"])) {
            (drawing[side].rules || []).forEach(rule => drawRule(chart, side, rule));
        }
        ctx.restore();
    },
});
