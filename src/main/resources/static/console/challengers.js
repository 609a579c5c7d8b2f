// Challengers: adding, comparing, promoting and removing them.
import { call, request } from "./api.js";
import { armsTable } from "./arms.js";
import { confirmed } from "./dialogs.js";
import { details, element, hint, inline, input, labelled, notice, paragraph, rebuild, section, select, setText, submit } from "./dom.js";
import { KINDS } from "./features.js";
import { confirmedFields } from "./fields.js";
import { terms } from "./interactions.js";
import { LEARNERS, nameInput } from "./list.js";
import { outcome } from "./outcome.js";
import { may } from "./roles.js";
import { counted, cross, interval, listed, parseCrosses, percent, sameCross } from "./text.js";

const STARTS = [["copy", "As a copy of the serving learner"], ["empty", "Empty"]];

const crossesText = (crosses) => crosses.map(cross).join(", ") || "none";

const kindsText = (fields = {}) => Object.entries(fields).map(([field, kind]) => `${field}=${kind ?? "default"}`).join(", ");

const refusedText = ({ refusedRows }) => refusedRows > 0
  && `Its kinds or crosses would have refused ${counted(refusedRows, "row")}. Once it serves, such a row fails its request, so it can only be promoted by force.`;

function standing({ verdict, examples, difference, afterWarmUp, warm, interactions }) {
  if (!difference) return "No examples yet.";
  const found = interactions ? terms(interactions).map(([term]) => term) : [];
  return [
    `${verdict}: log loss ${interval(difference)} against the serving learner's, on ${counted(examples, "example")}.`,
    afterWarmUp && `After its warm-up: ${interval(afterWarmUp)}.`,
    warm === false && "Not warm yet.",
    found.length && `Found: ${found.join("; ")}`,
  ].filter(Boolean).join(" ");
}

function parseKinds(text) {
  return Object.fromEntries(listed(text).map((pair) => {
    const [matched, field, kind] = pair.match(/^(.*\S)\s*=\s*(\w+)$/) ?? [];
    if (!matched) throw new Error(`Write a kind after its field, such as price=scaled, and not '${pair}'.`);
    return [field, kind];
  }));
}

/** Where a challenger has an arm, its earnings decide. */
const hasWon = (challenger, arms) => challenger.refusedRows === 0 && (arms.find((it) => it.name === challenger.name) ?? challenger).verdict === "better";

function consequences({ settings, examples, challengers, arms }, challenger) {
  const arm = arms.find((it) => it.name === challenger.name);
  const lostCrosses = settings.features.crosses.filter((fields) => !challenger.settings.crosses.some((it) => sameCross(it, fields)));
  const kinds = kindsText(challenger.settings.fields);
  const learned = challenger.settings.start === "copy" ? "began as a copy, and has been compared on" : "began empty, and has been compared on";
  return [
    arm ? `The verdict on its earnings is ${arm.verdict}.` : challenger.verdict !== "better" && `Its verdict is ${challenger.verdict}, so predictions may get worse.`,
    refusedText(challenger),
    challenger.warm === false && "It is not warm: its probabilities may be far off, and near 50% if it has learned nothing.",
    `The serving ${settings.learner.type} learner is dropped, with what it has learned. The model has had ${counted(examples, "example")}.`,
    `The challenger ${learned} ${counted(challenger.examples, "example")}.`,
    lostCrosses.length && `These crosses are lost: ${crossesText(lostCrosses)}.`,
    kinds && `These kinds take effect: ${kinds}.`,
    challengers.length > 1 && "The other challengers' comparisons start again.",
    "A snapshot is taken first. Rolling back to it is the only way back, and Snapshots says how long it is kept.",
  ];
}

export function challengersPanel(model, changed) {
  const { node, form, button } = outcome();
  const list = element("div");
  const test = armsTable();
  let entries = [];

  async function add({ name, start, learner, crosses, kinds }) {
    const fields = parseKinds(kinds.value);
    const { settings, challengers } = await call("GET", model);
    const taken = notice(`A challenger named ${name.value} exists already, and was left as it is.`);
    if (challengers.some((it) => it.name === name.value)) return taken;
    if (!(await confirmedFields(model, [...Object.keys(fields), ...parseCrosses(crosses.value).flat()], "Add challenger"))) return;
    const { status } = await request("PUT", `${model}/challengers/${name.value}`, {
      ...(start.value === "copy" ? { start: "copy" } : { learner: { type: learner.value } }),
      ...(Object.keys(fields).length && { fields }),
      crosses: [...settings.features.crosses, ...parseCrosses(crosses.value)],
    });
    await changed();
    return status === 201 ? null : taken;
  }

  async function promote(name, forced) {
    const present = await call("GET", model);
    const challenger = present.challengers.find((it) => it.name === name);
    if (!challenger) throw new Error(`There is no challenger ${name} any more.`);
    const [question, verb] = forced ? [`Let ${name} serve ${model}, whatever its verdict?`, "Force promotion"] : [`Let ${name} serve ${model}?`, "Promote"];
    if (await confirmed(question, verb, consequences(present, challenger))) {
      await call("POST", `${model}/challengers/${name}/promote?force=${forced}`, forced ? {} : { require: present.arms.some((it) => it.name === name) ? "earns-more" : "better" });
      await changed();
      return paragraph(`${name} now serves.`);
    }
  }

  async function share(name, fields) {
    const part = Number(fields.share.value) / 100;
    if (await confirmed(`Let ${name} serve ${percent(part)} of units?`, "Set share", ["The live test starts again, for every arm."])) {
      await call("PUT", `${model}/challengers/${name}`, { share: part });
      await changed();
    }
  }

  async function remove(name) {
    if (await confirmed(`Remove ${name} and all that it has learned?`, "Remove")) {
      await call("DELETE", `${model}/challengers/${name}`);
      await changed();
    }
  }

  function entry({ name, settings }) {
    const text = hint();
    const refused = notice();
    const promotion = Object.assign(button("Promote", () => promote(name, false)), { title: "Needs the verdict better, and no refused rows" });
    const kinds = kindsText(settings.fields);
    return {
      node: element("div", { className: "entry", role: "group", ariaLabel: name },
        element("strong", {}, `${name} (${settings.learner.type}, ${settings.start === "copy" ? "a copy" : "started empty"})`),
        paragraph(`Crosses: ${crossesText(settings.crosses)}.${kinds && ` Kinds: ${kinds}.`}`),
        text, refused,
        form((fields) => share(name, fields), inline(labelled("Units to serve, in %",
          input("share", { type: "number", required: true, min: 0, max: 100, step: 0.01, value: Math.round(1e4 * (settings.share ?? 0)) / 100 })), submit("Set share"))),
        promotion, button("Force promotion", () => promote(name, true), "danger"), button("Remove", () => remove(name), "danger")),
      show(challenger, arms) {
        setText(text, standing(challenger));
        setText(refused, refusedText(challenger));
        promotion.disabled = !may("admin") || !hasWon(challenger, arms);
      },
    };
  }

  function update({ model: { challengers, arms } }) {
    test.show(arms);
    rebuild(list, JSON.stringify(challengers.map((it) => [it.name, it.settings])), () => {
      entries = challengers.map(entry);
      return entries.length ? entries.map((it) => it.node) : hint("None. A challenger learns from the same events and serves nothing until it is given a share.");
    });
    challengers.forEach((it, i) => entries[i].show(it, arms));
  }

  const learner = Object.assign(labelled("Learner", select("learner", LEARNERS)), { hidden: true });
  const start = Object.assign(select("start", STARTS), { onchange: () => (learner.hidden = start.value === "copy") });
  const adder = form(add,
    labelled("Name", nameInput()),
    labelled("Start", start),
    learner,
    labelled("Crosses to add (optional)", input("crosses", { placeholder: "site*ad, device*ad" })),
    labelled("Kinds to change (optional)", input("kinds", { placeholder: "price=scaled, tags=list" })),
    hint(`The kinds are ${KINDS.join(", ")}.`),
    submit("Add challenger"));
  return { node: section("Challengers", test.node, list, details("New challenger", adder), node), update };
}
