// The charts of what the history does not keep. The service gives sums, so most points are the difference of two polls.
import { chart } from "./chart.js";
import { element, section } from "./dom.js";
import { count, percent } from "./text.js";
import { trafficMeter } from "./traffic.js";

const KEPT_POINTS = 300;
const LEAST_SECONDS = 30;
const SMOOTHED_POLLS = 5;
const GAP_SECONDS = 7;
const MIXED = "Replicas answer in turn, or one has restarted, so request rates are left to the metrics.";

function sums(model) {
  const total = (key) => model.calibrationBins.reduce((sum, bin) => sum + bin[key], 0);
  const weight = total("examples");
  return { time: Date.now() / 1000, weight, clicks: total("clicks"), loss: weight * model.logLoss };
}

const entropy = (p) => (p > 0 && p < 1 ? -p * Math.log(p) - (1 - p) * Math.log(1 - p) : null);

export function livePanel() {
  const charts = {
    loss: chart("Log loss now", ["Model", "Constant rate"]),
    traffic: chart("Traffic", ["Examples", "Predictions", "Refused"], { floor: true }),
    latency: chart("Prediction latency", ["p50", "p99"], { floor: true }),
    regret: chart("Window regret", ["At least", "At most"]),
    calibration: chart("Calibration", ["Observed", "Perfect"], { x: "Predicted", floor: true }),
    join: chart("Click join", ["Pending impressions"], { floor: true }),
    followers: chart("Followers", ["Followers"], { floor: true }),
  };
  const points = { loss: [], traffic: [], latency: [], regret: [], join: [], followers: [] };
  const meter = trafficMeter();
  let recent = [];
  let wasMixed = false;

  function push(key, point, text, options) {
    // A point with no values breaks the line where polls got no answer.
    const [latest] = points[key].at(-1) ?? point;
    points[key] = [...points[key].slice(2 - KEPT_POINTS), ...(point[0] - latest > GAP_SECONDS ? [[latest + 1]] : []), point];
    const [first] = points[key][0];
    charts[key].show(points[key], text, { ...options, range: [first, Math.max(first + LEAST_SECONDS, point[0])] });
  }

  function showTraffic(traffic, time, examples) {
    const { mixed, predictions, rejected, weightsBytes, p50, p99 } = meter(traffic, time);
    if (mixed && !wasMixed) {
      // The points so far may be differences between replicas too.
      points.traffic = points.traffic.map((point) => point.slice(0, 2));
      points.latency = [];
    }
    wasMixed = mixed;
    push("traffic", [time, examples, predictions, rejected], mixed ? MIXED : "A second. Requests are one replica's.", mixed ? { empty: MIXED } : {});
    push("latency", [time, p50, p99], `Milliseconds, at most${mixed ? ", since the answering replica started" : ""}.`);
    const sending = weightsBytes === null ? "" : `${count(Math.round(weightsBytes / 1000))} kB a second, and `;
    push("followers", [time, traffic.followers], `Of the answering replica. It has sent ${sending}${count(traffic.weightsCopies)} full copies.`);
  }

  function update({ model, traffic, unread }) {
    const now = sums(model);
    // An undo or a rollback lowers the sums.
    if (now.weight < recent.at(-1)?.weight || now.time - recent.at(-1)?.time > GAP_SECONDS) recent = [];
    const before = recent[0] ?? now;
    recent = [...recent.slice(1 - SMOOTHED_POLLS), now];
    const grown = (key) => now[key] - before[key];
    const [span, text] = grown("weight") > 0 ? [grown, "over the last few seconds"] : [(key) => now[key], "since the start"];
    const { window } = model.regret;
    const { pending, lateShare, joined, orphans } = model.join;
    push("loss", [now.time, span("weight") > 0 ? span("loss") / span("weight") : null, entropy(span("clicks") / span("weight"))], `Nats ${text}.`);
    push("regret", [now.time, window?.lower, window?.upper], window ? `Nats over ${count(window.examples)} examples, at radius ${window.radius}.` : "It has not been solved lately.");
    push("join", [now.time, pending], `${count(joined)} clicks joined, ${percent(lateShare ?? 0, 2)} late, ${count(orphans)} orphans.`);
    charts.calibration.show(model.calibrationBins.filter((bin) => bin.examples >= 20).map((bin) =>
      [bin.predictedClicks, bin.clicks, bin.predictedClicks].map((clicks) => clicks / bin.examples)),
    "Click rates by bin of the prediction.");
    if (!unread.traffic) showTraffic(traffic, now.time, grown("time") > 0 ? grown("weight") / grown("time") : null);
  }

  const each = Object.values(charts);
  const node = section("Live", element("div", { className: "charts" }, each.map((it) => it.node)));
  return { node, update, close: () => each.forEach((it) => it.close()) };
}
