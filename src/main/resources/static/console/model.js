// One model's page.
import { accept } from "./accept.js";
import { call, noteShown } from "./api.js";
import { challengersPanel } from "./challengers.js";
import { controlPanel } from "./control.js";
import { element, figureList, notice, paragraph, setText } from "./dom.js";
import { featuresPanel } from "./features.js";
import { feedsPanel } from "./feeds.js";
import { fieldsPanel } from "./fields.js";
import { findingsPanel } from "./findings.js";
import { glossary } from "./glossary.js";
import { historyPanel } from "./history.js";
import { interactionsPanel } from "./interactions.js";
import { livePanel } from "./live.js";
import { setSubject } from "./outcome.js";
import { predictPanel } from "./predict.js";
import { latestAction, readings } from "./readings.js";
import { segmentsPanel } from "./segments.js";
import { snapshotsPanel } from "./snapshots.js";
import { sourcesPanel } from "./sources.js";
import { count, figure, inPageWords } from "./text.js";
import { trainPanel } from "./train.js";
import { undoPanel } from "./undo.js";

/** A history of fewer minutes has little to draw. */
const YOUNG_MINUTES = 3;
/** In a cluster the model may have failed on one replica only, so the page stays while another has answered this lately. */
const SOUND_MILLIS = 8000;

const withRecent = (key, format) => (model) =>
  [format(model[key]), element("small", {}, model.recent ? `recent ${format(model.recent[key])}` : "")];

const FIGURES = {
  Examples: withRecent("examples", count),
  Clicks: withRecent("clicks", count),
  "Log loss": withRecent("logLoss", figure),
  "Normalised entropy": withRecent("normalizedEntropy", figure),
  Calibration: withRecent("calibration", figure),
  "Top calibration": withRecent("topCalibration", figure),
  AUC: (model) => figure(model.auc),
  Features: (model) => count(model.features),
  Version: (model) => count(model.version),
};

const WAY_OUT = "If it does not come back, download a sound snapshot below, delete the model, and restore it from the list of models. "
  + "In a cluster, a snapshot taken on a sound replica also repairs it.";

const grid = (className, ...panels) => element("div", { className }, panels.map((panel) => panel.node));

export function modelPage(name, changed) {
  const badge = element("span", { className: "badge", hidden: true });
  const [reason, stale, cold, order] = [1, 2, 3, 4].map(() => Object.assign(notice(), { hidden: true }));
  const figures = figureList(FIGURES);
  const [undo, segments, fields, snapshots, control, live, train] =
    [undoPanel, segmentsPanel, fieldsPanel, snapshotsPanel, controlPanel, livePanel, trainPanel].map((panel) => panel(name, changed));
  const [challengers, features, feeds, interactions, predict] =
    [challengersPanel, featuresPanel, feedsPanel, interactionsPanel, predictPanel].map((panel) => panel(name, changed));
  const others = [challengers, features, feeds, interactions, predict];
  const sources = sourcesPanel(name, changed);
  const history = historyPanel(undo.fill);
  const findings = findingsPanel({ accept: () => accept(name, changed), pick: undo.fill, segments: segments.node, fields: fields.node, feeds: feeds.node });
  const serving = element("div", { hidden: true },
    findings.node, train.node, element("section", {}, figures.node, glossary()), sources.node, history.node,
    grid("grid wide", segments, fields), live.node, grid("grid", undo, ...others));
  // These two also work on a model that has failed.
  const rescue = Object.assign(grid("grid wide", snapshots, control), { hidden: true });
  let read = readings(name);
  let readAt = 0;
  let id;

  function showStatus(text, className) {
    setText(badge, text);
    badge.className = `badge ${className}`;
  }

  /** Adds to a refusal whether the model is gone, has failed or is loading. The list says so when the model cannot. */
  async function diagnose(error) {
    if (error.status === 404) {
      read = readings(name);
      error.message = readAt ? `Model ${name} has been deleted.` : `There is no model ${name}.`;
      error.state = readAt ? "deleted" : "not found";
    } else if (error.status === 503) {
      const listed = (await call("GET", "").catch(() => [])).find((model) => model.name === name);
      error.state = ["failed", "loading"].includes(listed?.status) ? listed.status : "unavailable";
      if (error.state === "failed") snapshots.update({});
    }
    throw error;
  }

  /** Resolves to true if the model has been created anew, so that nothing on this page is about it. */
  async function refresh() {
    const reading = await read().catch(diagnose);
    const { model } = reading;
    // During an upgrade an older pod may answer, which gives no id.
    id ??= model.id;
    if ((model.id ?? id) !== id) return true;
    noteShown({ name, id });
    setSubject(`${id} ${latestAction(reading.history)}`);
    if (!readAt && reading.history?.minutes.length < YOUNG_MINUTES && model.join.pending > 0) history.node.before(live.node);
    readAt = Date.now();
    serving.hidden = rescue.hidden = false;
    rescue.classList.remove("failed");
    setText(reason, model.reason && `${model.status}: ${inPageWords(model.reason)}.`);
    setText(stale, model.stalenessSeconds > 0 && `Stale: this pod was last known to be current ${model.stalenessSeconds} s ago. It is cut off from the log, or far behind it.`);
    setText(cold, model.warm === false && "Not warm yet: it has learned too little for its probabilities to be bid on.");
    setText(order, model.labelOrder?.warning && `Warning: ${model.labelOrder.warning}.`);
    figures.show(model);
    const flags = findings.update(reading);
    showStatus(`${model.settings.learner.type}${model.settings.parent ? ` · conversions of ${model.settings.parent}` : ""} · ${model.status}`, model.reason || flags ? "unusual" : "");
    [train, history, sources, segments, fields, live, snapshots, control, ...others].forEach((panel) => panel.update?.(reading));
  }

  function showTrouble({ state = "unknown" }) {
    showStatus(state === "unknown" ? "status unknown" : state, "down");
    if (state === "deleted" || state === "not found" || (state === "failed" && Date.now() - readAt > SOUND_MILLIS)) {
      serving.hidden = cold.hidden = order.hidden = true;
      rescue.hidden = state !== "failed";
      rescue.classList.add("failed");
      setText(reason, state === "failed" && WAY_OUT);
    }
  }

  const title = element("div", { className: "title" }, element("h1", {}, name, badge), paragraph(element("a", { href: "#" }, "← All models")));
  const close = () => [history, live].forEach((panel) => panel.close());
  return { title: name, nodes: [title, reason, stale, cold, order, serving, rescue], refresh, showTrouble, close };
}
