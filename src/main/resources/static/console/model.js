// One model's page.
import { call } from "./api.js";
import { challengersPanel } from "./challengers.js";
import { charts } from "./charts.js";
import { count, element, figure } from "./dom.js";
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
  const figures = element("dl", { className: "figures" });
  const live = charts();
  const panels = [predictPanel, trainPanel, challengersPanel, snapshotsPanel, undoPanel, controlPanel]
    .map((panel) => panel(name, changed));
  const body = element("div", { hidden: true },
    element("section", {}, figures),
    element("div", { className: "grid" }, live.nodes),
    element("div", { className: "grid" }, panels.map((panel) => panel.node)));

  async function refresh() {
    const [model, traffic] = await Promise.all([call("GET", name), call("GET", `${name}/traffic`)]);
    body.hidden = false;
    Object.assign(badge, { hidden: false, textContent: `${model.settings.learner.type} · ${model.status}` });
    badge.classList.toggle("unusual", model.reason != null);
    Object.assign(reason, { hidden: model.reason == null, textContent: `Not learning: ${model.reason}.` });
    figures.replaceChildren(...Object.entries(FIGURES).map(([title, value]) =>
      element("div", {}, element("dt", {}, title), element("dd", {}, value(model)))));
    live.add(model, traffic);
    await Promise.all(panels.map((panel) => panel.update?.(model)));
  }

  const back = element("p", {}, element("a", { href: "#" }, "← All models"));
  return { title: name, nodes: [back, element("h1", {}, name, badge), reason, body], refresh, close: live.close };
}
