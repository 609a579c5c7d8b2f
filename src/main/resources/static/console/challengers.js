// Challengers: adding, comparing, promoting and removing them.
import { call } from "./api.js";
import { confirmed, count, element, figure, hint, labelled, outcome, rebuild, section, select, submit } from "./dom.js";
import { terms } from "./interactions.js";
import { LEARNERS, nameInput } from "./list.js";

function standing({ verdict, examples, difference, interactions }) {
  if (!difference) return "No examples yet.";
  const { mean, lower, upper } = difference;
  const found = interactions ? terms(interactions).map(([term]) => term) : [];
  return `${verdict}: log loss ${figure(mean, 2)} (${figure(lower, 2)} to ${figure(upper, 2)}) on ${count(examples)} examples`
    + (found.length ? `. Found: ${found.join("; ")}` : "");
}

export function challengersPanel(model, changed) {
  const { node, form, button } = outcome();
  const list = element("div");

  async function add({ name, learner, crosses }) {
    const pairs = crosses.value.split(",").filter((it) => it.trim()).map((it) => it.split("*").map((field) => field.trim()));
    const settings = { learner: { type: learner.value }, ...(pairs.length && { crosses: pairs }) };
    await call("PUT", `${model}/challengers/${name.value}`, settings);
    await changed();
  }

  const act = (verb, question, method, path) => button(verb, async () => {
    if (await confirmed(question, verb)) {
      await call(method, `${model}/challengers/${path}`);
      await changed();
    }
  }, "danger");

  const entry = ({ name, settings }) => element("div", {},
    element("strong", {}, `${name} (${settings.learner.type})`),
    hint(""),
    act("Promote", `Let ${name} serve ${model}? The serving learner is dropped.`, "POST", `${name}/promote`),
    act("Remove", `Remove ${name} and all that it has learned?`, "DELETE", name));

  function update({ challengers }) {
    rebuild(list, challengers.map((it) => it.name).join(), () => challengers.length
      ? element("div", {}, challengers.map(entry))
      : hint("None. A challenger learns from the same events and serves nothing."));
    challengers.forEach((it, i) => (list.querySelectorAll(".hint")[i].textContent = standing(it)));
  }

  const adder = form(add,
    labelled("Name", nameInput()),
    labelled("Learner", select("learner", LEARNERS)),
    labelled("Crosses (optional)", element("input", { name: "crosses", placeholder: "site*ad, device*ad" })),
    submit("Add challenger"));
  return { node: section("Challengers", list, adder, node), update };
}
