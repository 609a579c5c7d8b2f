// The list of models, and the form that creates one.
import { call, request } from "./api.js";
import { element, hint, input, labelled, notice, rebuild, scroller, section, select, submit, table } from "./dom.js";
import { glossary } from "./glossary.js";
import { outcome } from "./outcome.js";
import { count, figure } from "./text.js";

export const LEARNERS = ["auto", "ftrl", "bayes", "ons", "ftal", "aioli", "ogd"];

export const nameInput = () => input("name", { required: true, pattern: "[a-z0-9_\\-]{1,64}", title: "1 to 64 of a-z, 0-9, _ and -" });

const COLUMNS = {
  Status: (model) => model.status,
  Warm: (model) => ({ true: "yes", false: "no" })[model.warm] ?? "–",
  Learner: (model) => model.settings?.learner.type ?? "–",
  Examples: (model) => count(model.examples),
  "Log loss": (model) => figure(model.logLoss),
  "Normalised entropy": (model) => figure(model.normalizedEntropy),
  Calibration: (model) => figure(model.calibration),
};

const link = (name, text = name) => element("a", { href: `#${name}` }, text);

const exists = (name) => notice(`A model named ${name} exists already, and was left as it is. `, link(name, "Open it"));

/** Resolves to whether the model was created. */
async function createEmpty({ name, learner, memory, settings }) {
  const given = JSON.parse(settings.value.trim() || "{}");
  return (await request("PUT", name.value, { memory: memory.value.trim() || undefined, ...given, learner: { type: learner.value, ...given.learner } })).status === 201;
}

async function createFromSnapshot({ name, snapshot }) {
  await call("PUT", `${name.value}/state`, snapshot.files[0], { headers: { "Content-Type": "application/octet-stream" } });
  return true;
}

function creator(title, create, verb, ...controls) {
  const { node, form } = outcome();
  async function createIfNew(fields) {
    const name = fields.name.value;
    // An upload would replace a model of that name.
    if ((await call("GET", "")).some((model) => model.name === name) || !(await create(fields))) return exists(name);
    location.hash = name;
  }
  return section(title, form(createIfNew, labelled("Name", nameInput()), ...controls, submit(verb)), node);
}

export function listPage() {
  const list = scroller(hint("Loading…"));
  async function refresh() {
    const models = await call("GET", "");
    rebuild(list, models.map((model) => model.name).join(), () => models.length
      ? table(["Model", ...Object.keys(COLUMNS)], models.map((it) => [link(it.name), ...Object.keys(COLUMNS).map(() => "")]))
      : hint("There are no models yet. Create one below, and then drop a click log on it."));
    list.querySelectorAll("tbody tr").forEach((row, i) => {
      row.classList.toggle("flagged", models[i].status !== "learning");
      Object.values(COLUMNS).forEach((cell, column) => (row.cells[column + 1].textContent = cell(models[i])));
    });
  }
  const more = element("textarea", { name: "settings", rows: 3, placeholder: '{"clickWindow": "30m"}' });
  const creators = [
    creator("Create a model", createEmpty, "Create",
      labelled("Learner", select("learner", LEARNERS)), labelled("Memory (optional)", input("memory", { placeholder: "256MiB" })),
      labelled("Other settings, as JSON (optional)", more)),
    creator("Restore a model", createFromSnapshot, "Restore",
      labelled("Downloaded snapshot", input("snapshot", { type: "file", required: true }))),
  ];
  const nodes = [element("h1", {}, "Models"), element("section", {}, list, glossary()), element("div", { className: "grid" }, creators)];
  return { title: "Models", nodes, refresh };
}
