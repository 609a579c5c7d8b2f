// The list of models, and the form that creates one.
import { call } from "./api.js";
import { count, element, figure, hint, labelled, outcome, rebuild, section, select, submit, table } from "./dom.js";

export const LEARNERS = ["auto", "ftrl", "bayes", "ons", "ftal", "aioli", "ogd"];

export const nameInput = () =>
  element("input", { name: "name", required: true, pattern: "[a-z0-9_\\-]{1,64}", title: "1 to 64 of a-z, 0-9, _ and -" });

const COLUMNS = {
  Status: (model) => model.status,
  Warm: (model) => ({ true: "yes", false: "no" })[model.warm] ?? "–",
  Learner: (model) => model.settings?.learner.type ?? "–",
  Examples: (model) => count(model.examples),
  "Log loss": (model) => figure(model.logLoss),
  "Normalised entropy": (model) => figure(model.normalizedEntropy),
  Calibration: (model) => figure(model.calibration),
};

function creator() {
  const { node, form } = outcome();
  async function create({ name, learner, settings }) {
    const given = JSON.parse(settings.value.trim() || "{}");
    await call("PUT", name.value, { ...given, learner: { type: learner.value, ...given.learner } });
    location.hash = name.value;
  }
  const more = element("textarea", { name: "settings", rows: 3, placeholder: '{"clickWindow": "30m"}' });
  return section("Create a model",
    form(create,
      labelled("Name", nameInput()),
      labelled("Learner", select("learner", LEARNERS)),
      labelled("Other settings, as JSON (optional)", more),
      submit("Create")),
    node);
}

export function listPage() {
  const list = element("section", {}, hint("Loading…"));
  const link = ({ name }) => element("a", { href: `#${name}` }, name);
  async function refresh() {
    const models = await call("GET", "");
    rebuild(list, models.map((model) => model.name).join(), () => models.length
      ? table(["Model", ...Object.keys(COLUMNS)], models.map((it) => [link(it), ...Object.keys(COLUMNS).map(() => "")]))
      : hint("There are no models yet. Create one below, and then drop a click log on it."));
    list.querySelectorAll("tbody tr").forEach((row, i) =>
      Object.values(COLUMNS).forEach((cell, column) => (row.cells[column + 1].textContent = cell(models[i]))));
  }
  const nodes = [element("h1", {}, "Models"), list, element("div", { className: "grid" }, creator())];
  return { title: "Models", nodes, refresh };
}
