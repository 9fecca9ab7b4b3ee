// What Chart.js doesn't draw itself: the paper, the rules, and a ring around each mark that has a warning.

/** @typedef {import("chart.js").Chart} Chart */
/** @typedef {import("./plot.js").Drawing} Drawing */

/**
 * A rule that lies outside the axis is only named.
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
    if (side === "y") {
        ctx.fillText(text, area.left + 5, (isOutside ? area.top : place) - 5);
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
 */
function drawRings(chart, drawing) {
    drawing.lines.forEach((line, index) => line.dots.forEach((dot, place) => {
        if (dot.isWarned) {
            const {x, y, options} = chart.getDatasetMeta(index).data[place];
            chart.ctx.beginPath();
            chart.ctx.arc(x, y, 1.8 * Number(/** @type {{radius: number}} */ (options).radius), 0, 2 * Math.PI);
            chart.ctx.stroke();
        }
    }));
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
    afterDatasetsDraw(chart) {
        const ctx = chart.ctx;
        ctx.save();
        Object.assign(ctx, {strokeStyle: colours.warning, lineWidth: 1.5});
        drawRings(chart, drawing);
        Object.assign(ctx, {strokeStyle: colours.ink, fillStyle: colours.ink, lineWidth: 1, textAlign: "left",
            textBaseline: "alphabetic", font: "12px system-ui, Helvetica, Arial, sans-serif"});
        ctx.setLineDash([5, 4]);
        for (const side of /** @type {const} */ (["x", "y"])) {
            (drawing[side].rules || []).forEach(rule => drawRule(chart, side, rule));
        }
        ctx.restore();
    },
});
