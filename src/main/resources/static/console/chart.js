// A line chart. It can have marks on its time axis, and let a range be picked by dragging.
/* global uPlot */
import { element, hint } from "./dom.js";
import { time } from "./text.js";

const HEIGHT = 160;
const COLOURS = ["#0072b2", "#d55e00", "#009e73"];
/** The key in console.css has the same colours. */
const MARKS = { anomaly: "#f2b70555", undone: "#55636f40", action: "#7b3fa0" };
/** The least step of each row, in seconds, and how uPlot is to write its ticks. */
const TIME_TICKS = [[86_400, "{MMM} {D}"], [3600, "{WWW} {HH}:{mm}"], [60, "{HH}:{mm}"], [0.001, "{HH}:{mm}:{ss}"]];

const short = (number) => Number(number.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 8 });
// Ticks are round numbers already, and may differ only in a late digit.
const tick = (number) => number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 7 });

function timeTicks(plot, ticks, axis, space, step) {
  const format = uPlot.fmtDate(TIME_TICKS.find(([least]) => step >= least)[1]);
  return ticks.map((seconds) => format(new Date(1000 * seconds)));
}

/** A value between two gaps has no line, so it is drawn as a dot even where the others are too dense for dots. */
function lonePoints({ data }, series, allShown) {
  const values = data[series];
  return allShown ? null : [...values.keys()].filter((i) => values[i] != null && values[i - 1] == null && values[i + 1] == null);
}

function paint(plot, marks) {
  const { ctx, bbox } = plot;
  const pixel = (seconds) => Math.min(bbox.left + bbox.width, Math.max(bbox.left, plot.valToPos(seconds, "x", true)));
  ctx.save();
  for (const { kind, start, end = start } of marks.filter((it) => (it.end ?? it.start) >= plot.scales.x.min)) {
    ctx.fillStyle = MARKS[kind];
    ctx.fillRect(pixel(start), bbox.top, Math.max(1.5 * devicePixelRatio, pixel(end) - pixel(start)), bbox.height);
  }
  ctx.restore();
}

/** `onPick` gets the ends of a dragged range, in seconds. `legendTime` gives the time to show for a point's. */
export function chart(title, labels, { x = "Time", floor = false, format = short, onPick, legendTime = (it) => it } = {}) {
  const holder = element("div", { role: "img", ariaLabel: title, className: onPick ? "pickable" : "" });
  const note = hint("");
  const timed = x === "Time";
  let shown = { marks: [] };

  function showLatest(plot) {
    const latest = plot.data[1].findLastIndex((value) => value != null);
    if (plot.cursor.idx == null && latest >= 0) plot.setLegend({ idx: latest });
  }

  function pick(plot) {
    const { left, width } = plot.select;
    plot.setSelect({ width: 0, height: 0 }, false);
    if (width > 0) onPick(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
  }

  const plot = new uPlot({
    width: 300,
    height: HEIGHT,
    padding: [10, 30, 0, 0],
    cursor: { y: false, drag: { x: Boolean(onPick), setScale: false, dist: 4 } },
    scales: {
      x: { time: timed, range: (_, least, most) => shown.range ?? (least === most && least != null ? [least - 1, most + 1] : [least, most]) },
      y: floor ? { range: (_, least, most) => [0, 1.1 * most || 1] } : {},
    },
    axes: [{ space: 75, size: 30, ...(timed && { values: timeTicks }) }, { size: 62, values: (_, ticks) => ticks.map((it) => (format === short ? tick : format)(it)) }],
    series: [
      { label: x, value: (_, at) => (at == null ? "–" : timed ? time(1000 * legendTime(at)) : short(at)) },
      ...labels.map((label, i) =>
        ({ label, stroke: COLOURS[i], width: 2, points: { filter: lonePoints }, value: (_, y) => (y == null ? "–" : format(y)) })),
    ],
    hooks: { drawAxes: [(it) => paint(it, shown.marks)], draw: [showLatest], setCursor: [showLatest], setSelect: [pick] },
  }, [[], ...labels.map(() => [])], holder);
  const resizer = new ResizeObserver(() => holder.clientWidth && plot.setSize({ width: holder.clientWidth, height: HEIGHT }));
  resizer.observe(holder);

  /** Each point is its x and then a value for each label. `range` fixes the ends of the x axis. */
  function show(points, text, { range, marks = [], empty = "Nothing to show yet." } = {}) {
    shown = { range, marks };
    note.textContent = points.some(([, ...values]) => values.some((value) => value != null)) ? text : empty;
    plot.setData([x, ...labels].map((_, column) => points.map((point) => point[column] ?? null)));
  }

  function close() {
    resizer.disconnect();
    plot.destroy();
  }

  return { node: element("figure", {}, element("h3", {}, title), note, holder), show, close };
}
