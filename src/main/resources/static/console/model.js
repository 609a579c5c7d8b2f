// One model's page.
import { call } from "./api.js";
import { challengersPanel } from "./challengers.js";
import { charts } from "./charts.js";
import { count, element, figure, figureList } from "./dom.js";
import { feedsPanel } from "./feeds.js";
import { interactionsPanel } from "./interactions.js";
import { controlPanel, snapshotsPanel, undoPanel } from "./recovery.js";
import { predictPanel, trainPanel } from "./trying.js";

const FIGURES = {
  Examples: (model) => count(model.examples),
  Clicks: (model) => count(model.clicks),
  "Log loss": (model) => figure(model.logLoss),
  "Normalised entropy": (model) => figure(model.normalizedEntropy),
  AUC: (model) => figure(model.auc),
  Calibration: (model) => figure(model.calibration),
  Features: (model) => count(model.features),
  Version: (model) => count(model.version),
};

export function modelPage(name, changed) {
  const badge = element("span", { className: "badge", hidden: true });
  const reason = element("p", { className: "notice", hidden: true });
  const cold = element("p", { className: "notice", hidden: true }, "Not warm yet: it has learned too little for its probabilities to be bid on.");
  const order = element("p", { className: "notice", hidden: true });
  const figures = figureList(FIGURES);
  const live = charts();
  const panels = [interactionsPanel, feedsPanel, predictPanel, trainPanel, challengersPanel, snapshotsPanel, undoPanel, controlPanel]
    .map((panel) => panel(name, changed));
  const body = element("div", { hidden: true },
    element("section", {}, figures.node),
    element("div", { className: "grid" }, live.nodes),
    element("div", { className: "grid" }, panels.map((panel) => panel.node)));

  async function refresh() {
    const [model, traffic] = await Promise.all([call("GET", name), call("GET", `${name}/traffic`)]);
    body.hidden = false;
    Object.assign(badge, { hidden: false, textContent: `${model.settings.learner.type} · ${model.status}` });
    badge.classList.toggle("unusual", model.reason != null);
    Object.assign(reason, { hidden: model.reason == null, textContent: `${model.status}: ${model.reason}.` });
    cold.hidden = model.warm !== false;
    const warning = model.labelOrder?.warning;
    Object.assign(order, { hidden: !warning, textContent: warning ? `Warning: ${warning}.` : "" });
    figures.show(model);
    live.add(model, traffic);
    await Promise.all(panels.map((panel) => panel.update?.(model)));
  }

  const back = element("p", {}, element("a", { href: "#" }, "← All models"));
  return { title: name, nodes: [back, element("h1", {}, name, badge), reason, cold, order, body], refresh, close: live.close };
}
