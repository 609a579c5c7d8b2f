// Changing the kinds and crosses of a live model.
import { call, reconfigure } from "./api.js";
import { confirmed } from "./dialogs.js";
import { element, hint, inline, input, labelled, named, paragraph, rebuild, section, select, submit } from "./dom.js";
import { fieldInput } from "./fields.js";
import { outcome } from "./outcome.js";
import { cross, parseCrosses, sameCross } from "./text.js";

const KINDS = ["auto", "category", "numeric", "scaled", "ignore"];
const AT_ONCE = "Predictions change at once. A challenger can try the change first.";

export function featuresPanel(name, changed) {
  const { node, form, button } = outcome();
  const kinds = element("div");
  const crosses = element("div");

  /** A kind of null leaves the field to the kind of all others. */
  async function setKind(field, kind) {
    const [question, lost] = kind === "ignore"
      ? [`Ignore ${field} in ${name}?`, "It is no longer learned or used, and neither are its crosses."]
      : [`Read ${field} as ${kind ?? "all other fields are"} in ${name}?`, "If that reads its values in another way, they are learned anew."];
    if (await confirmed(question, "Change", [lost, AT_ONCE])) {
      await call("PATCH", name, { features: { fields: { [field]: kind } } });
      await changed();
    }
  }

  async function addCrosses({ cross: box }) {
    const wanted = parseCrosses(box.value);
    if (!wanted.length || wanted.some((fields) => fields.length < 2)) throw new Error("Write a cross as its fields with * between them, such as site*ad.");
    await reconfigure(name, ({ features }) => {
      const known = wanted.find((fields) => features.crosses.some((it) => sameCross(it, fields)));
      if (known) throw new Error(`The model has the cross ${cross(known)} already.`);
      return { features: { crosses: [...features.crosses, ...wanted] } };
    });
    box.value = "";
    await changed();
  }

  async function removeCross(fields) {
    if (await confirmed(`Remove the cross ${cross(fields)} from ${name}?`, "Remove", ["What it has learned is no longer used.", AT_ONCE])) {
      await reconfigure(name, ({ features }) => ({ features: { crosses: features.crosses.filter((it) => !sameCross(it, fields)) } }));
      await changed();
    }
  }

  const entry = (text, control) => element("div", { className: "toolbar" }, paragraph(text), control);

  function update({ model: { settings: { features } } }) {
    rebuild(kinds, JSON.stringify(features.fields), () => Object.entries(features.fields).map(([field, kind]) => field === "*"
      ? hint(`Fields that are not listed here: ${kind}.`)
      : entry([named(field), `: ${kind}`], button("Reset", () => setKind(field, null), "quiet"))));
    rebuild(crosses, JSON.stringify(features.crosses), () => features.crosses.length
      ? features.crosses.map((fields) => entry(named(cross(fields)), button("Remove", () => removeCross(fields), "quiet")))
      : hint("No crosses are set."));
  }

  const kindForm = form(({ field, kind }) => setKind(field.value.trim(), kind.value),
    inline(labelled("Field", fieldInput()), labelled("Kind", select("kind", KINDS)), submit("Change")));
  const crossForm = form(addCrosses, inline(labelled("Cross", input("cross", { required: true, placeholder: "site*ad" })), submit("Add cross")));
  return { node: section("Kinds and crosses", kinds, kindForm, crosses, crossForm, node), update };
}
