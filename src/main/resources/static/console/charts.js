// The live charts. The service gives sums since its start, so each point comes from the difference of two polls.
import { count, element, hint, section } from "./dom.js";

const KEPT_POINTS = 300;
const SMOOTHED_POLLS = 5;
const COLOURS = ["#0072b2", "#d55e00", "#009e73"];

const short = (number) => (number == null ? "–" : String(Number(number.toPrecision(3))));
// Ticks are round numbers already, and may differ only in a late digit.
const tick = (number) => number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 7 });

function chart(title, labels, { x = "Time", floor = false } = {}) {
  const holder = element("div", { role: "img", ariaLabel: title });
  const note = hint("");
  const plot = new uPlot({
    width: 300,
    height: 170,
    scales: { x: { time: x === "Time" }, y: floor ? { range: (_, least, most) => [0, 1.1 * most || 1] } : {} },
    axes: [{ space: 70 }, { size: 60, values: (_, ticks) => ticks.map(tick) }],
    series: [
      { label: x },
      ...labels.map((label, i) => ({ label, stroke: COLOURS[i], width: 2, value: (_, y) => short(y) })),
    ],
    hooks: { setData: [(it) => it.setLegend({ idx: it.data[0].length - 1 })] },
  }, [[], ...labels.map(() => [])], holder);
  const resizer = new ResizeObserver(() => plot.setSize({ width: holder.clientWidth, height: 170 }));
  resizer.observe(holder);
  let points = [];
  function show(all, text) {
    points = all;
    const empty = points.every(([, ...values]) => values.every((value) => value == null));
    note.textContent = empty ? "Nothing to show yet." : text;
    plot.setData([x, ...labels].map((_, column) => points.map((point) => point[column] ?? null)));
  }
  return {
    node: section(title, note, holder),
    show,
    push: (point, text) => show([...points.slice(1 - KEPT_POINTS), point], text),
    close() {
      resizer.disconnect();
      plot.destroy();
    },
  };
}

function sums(model, traffic) {
  const total = (key) => model.calibrationBins.reduce((sum, bin) => sum + bin[key], 0);
  const weight = total("examples");
  return { time: Date.now() / 1000, weight, clicks: total("clicks"), loss: weight * model.logLoss, ...traffic };
}

const entropy = (p) => (p > 0 && p < 1 ? -p * Math.log(p) - (1 - p) * Math.log(1 - p) : null);

/** The upper edge, in milliseconds, of the bucket that holds the quantile. */
function latency(before, now, quantile) {
  const requests = now.predictRequests - before.predictRequests;
  const bucket = now.predictLatency.find((upTo, i) =>
    upTo.requests - (before.predictLatency[i]?.requests ?? 0) >= quantile * requests);
  return requests > 0 && bucket ? 1000 * bucket.seconds : null;
}

export function charts() {
  const all = {
    loss: chart("Log loss", ["Model", "Constant rate"]),
    regret: chart("Window regret", ["At least", "At most"]),
    calibration: chart("Calibration", ["Observed", "Perfect"], { x: "Predicted", floor: true }),
    traffic: chart("Traffic", ["Predictions", "Examples", "Refused"], { floor: true }),
    latency: chart("Prediction latency", ["p50", "p99"], { floor: true }),
    join: chart("Click join", ["Pending impressions"], { floor: true }),
  };
  let recent = [];

  function add(model, traffic) {
    const now = sums(model, traffic);
    const before = recent[0] ?? now;
    recent = [...recent.slice(1 - SMOOTHED_POLLS), now];
    const grown = (key) => now[key] - before[key];
    const rate = (key) => (grown("time") > 0 && grown(key) >= 0 ? grown(key) / grown("time") : null);
    const [span, text] = grown("weight") > 0 ? [grown, "over the last few seconds"] : [(key) => now[key], "since the start"];
    const loss = span("weight") > 0 ? span("loss") / span("weight") : null;
    const { window } = model.regret;
    const { lateShare, joined, orphans } = model.join;
    all.loss.push([now.time, loss, entropy(span("clicks") / span("weight"))], `Nats ${text}.`);
    all.regret.push([now.time, window?.lower, window?.upper],
      `Nats over ${count(window?.examples)} examples, at radius ${window?.radius}.`);
    all.calibration.show(model.calibrationBins.filter((bin) => bin.examples >= 20).map((bin) =>
      [bin.predictedClicks, bin.clicks, bin.predictedClicks].map((clicks) => clicks / bin.examples)),
    "Click rates by bin of the prediction.");
    all.traffic.push([now.time, rate("predictions"), rate("weight"), rate("rejected")], "A second, on this replica.");
    all.latency.push([now.time, latency(before, now, 0.5), latency(before, now, 0.99)], "Milliseconds, at most.");
    all.join.push([now.time, model.join.pending],
      `${count(joined)} clicks joined, ${(100 * lateShare).toFixed(1)}% late, ${count(orphans)} orphans.`);
  }

  const each = Object.values(all);
  return { nodes: each.map((it) => it.node), add, close: () => each.forEach((it) => it.close()) };
}
