// The meters by the minute or the hour, with anomalies, operators' actions and undone periods marked.
import { serviceNow } from "./api.js";
import { chart } from "./chart.js";
import { details, element, hint, labelled, plainButton, rebuild, scroller, section, select, table } from "./dom.js";
import { actionText, anomalyText, isOpen, needsUndo, periodText, picked, points } from "./periods.js";
import { percent, sentence, time } from "./text.js";

const HOUR = 3_600_000;
const SPANS = { "15 minutes": HOUR / 4, "1 hour": HOUR, "6 hours": 6 * HOUR, "2 days": 48 * HOUR, "1 week": 168 * HOUR, "1 month": 768 * HOUR };
/** The service keeps minutes at least this far back. */
const MINUTES_REACH = SPANS["2 days"];
const LEAST_WIDTH = 180_000;
const LISTED_EVENTS = 200;

const CHARTS = [
  ["Click rate", ["Observed", "Predicted"], (it) => [it.clickRate, it.predictedRate], { floor: true, format: percent }],
  ["Predicted over observed", ["All", "Top tenth"], (it) => [it.calibration, it.topCalibration], { floor: true }],
  ["Log loss", ["Model", "Constant rate"], (it) => [it.logLoss, it.normalizedEntropy ? it.logLoss / it.normalizedEntropy : null]],
  ["Examples", ["Examples", "Dropped impressions"], (it) => [it.examples, it.withheld], { floor: true }],
];

const seconds = (instant) => Date.parse(instant) / 1000;

/** The shortest span of an hour or more that has the newest minute and every anomaly that is still open. */
function firstSpan({ minutes, anomalies }, now) {
  const wanted = [...minutes.slice(-1), ...anomalies.filter((it) => isOpen(it, now))];
  const reach = Math.max(HOUR, ...wanted.map((it) => now - Date.parse(it.from)));
  return Object.keys(SPANS).find((span) => SPANS[span] >= reach) ?? "1 month";
}

/** Joins the undone periods that follow each other. */
function undoneRuns(periods) {
  const runs = [];
  for (const { from, to } of periods.filter((it) => it.undone)) {
    if (runs.at(-1)?.to === from) runs.at(-1).to = to;
    else runs.push({ from, to });
  }
  return runs;
}

/** `pick` takes a period that the user has chosen for undo. */
export function historyPanel(pick) {
  const span = Object.assign(select("span", Object.keys(SPANS)), { onchange: () => history && show() });
  const list = scroller();
  const events = details("", list);
  let history;
  let periods = [];
  let anomalies = [];
  let periodSeconds = 60;

  function onPick(start, end) {
    const period = picked(periods, start, end);
    if (period) pick(period);
  }

  const legendTime = (at) => at - (at % periodSeconds);
  const charts = CHARTS.map(([title, labels, , options]) => chart(title, labels, { ...options, onPick, legendTime }));

  function showEvents(actions, undone) {
    const rows = [
      ...anomalies.map((it, i) => ({ at: it.from, text: sentence(anomalyText(it)), anomaly: needsUndo(it) ? i : null })),
      ...actions.map((it) => ({ at: it.time, text: actionText(it) })),
      ...undone.map((it) => ({ at: it.from, text: `Undone in whole or in part, ${periodText(it)}.` })),
    ].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
    const shown = rows.slice(0, LISTED_EVENTS);
    events.firstChild.textContent = `Anomalies and actions (${shown.length < rows.length ? `the latest ${shown.length}` : rows.length})`;
    rebuild(list, JSON.stringify(shown.map(({ at, anomaly }) => [at, anomaly])), () => shown.length
      ? table(["Time", "What", "Undo"], shown.map(({ at, anomaly }) =>
        [time(at), "", anomaly == null ? "" : plainButton("Fill in undo", () => pick(anomalies[anomaly]))]))
      : hint("None in this span."));
    list.querySelectorAll("tbody tr").forEach((row, i) => (row.cells[1].textContent = shown[i].text));
  }

  function show() {
    const now = serviceNow();
    const start = now - SPANS[span.value];
    const byMinute = SPANS[span.value] <= MINUTES_REACH;
    const inSpan = (it) => Date.parse(it.to ?? it.time) > start;
    periodSeconds = byMinute ? 60 : 3600;
    periods = (byMinute ? history.minutes : history.hours).filter(inSpan);
    anomalies = history.anomalies.filter(inSpan);
    const actions = history.actions.filter(inSpan);
    const undone = undoneRuns(periods);
    const band = (kind) => ({ from, to }) => ({ kind, start: seconds(from), end: seconds(to) });
    const marks = [
      ...anomalies.filter((it) => !it.undone && !it.accepted).map(band("anomaly")),
      ...undone.map(band("undone")),
      ...actions.map((it) => ({ kind: "action", start: seconds(it.time) })),
    ];
    // A model that is younger than the span fills the chart with what it has.
    const born = Date.parse((byMinute ? history.minutes : history.hours)[0]?.from) || start;
    const end = Math.max(now, Date.parse(periods.at(-1)?.to) || now);
    const range = [Math.min(Math.max(start, born), end - LEAST_WIDTH) / 1000, end / 1000];
    const options = { range, marks, empty: "No examples in this span." };
    charts.forEach((it, i) => it.show(points(periods, CHARTS[i][2]), `By the ${byMinute ? "minute" : "hour"} of arrival.`, options));
    showEvents(actions, undone);
  }

  function update(reading) {
    if (!reading.history) return;
    if (!history) span.value = firstSpan(reading.history, serviceNow());
    ({ history } = reading);
    show();
  }

  const key = ["anomaly", "undone", "action"].map((kind) => element("span", { className: `mark ${kind}` }, kind));
  const node = section("History",
    element("div", { className: "toolbar" }, hint("Drag across a chart to fill in undo.", key), labelled("Span", span)),
    element("div", { className: "charts" }, charts.map((it) => it.node)), events);
  return { node, update, close: () => charts.forEach((it) => it.close()) };
}
