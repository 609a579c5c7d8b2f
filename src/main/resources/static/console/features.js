// Changing the kinds, the crosses and the values that mean absent of a live model.
import { call, reconfigure } from "./api.js";
import { confirmed } from "./dialogs.js";
import { element, hint, inline, input, labelled, named, paragraph, rebuild, section, select, submit } from "./dom.js";
import { confirmedFields, fieldInput, unknownFields } from "./fields.js";
import { outcome } from "./outcome.js";
import { cross, listed, parseCrosses, sameCross } from "./text.js";

export const KINDS = ["auto", "category", "numeric", "scaled", "list", "vector", "time", "ignore"];
const AT_ONCE = "Predictions change at once. A challenger can try the change first.";

const nullsText = ({ nulls = [] }) => nulls.join("\n");

export function featuresPanel(name, changed) {
  const { node, form, button } = outcome();
  const kinds = element("div");
  const crosses = element("div");
  let storedNulls;
  const nulls = element("textarea", { name: "nulls", rows: 4, spellcheck: false });

  /** A kind of null leaves the field to the kind of all others. */
  async function setKind(field, kind) {
    const [question, lost] = kind === "ignore"
      ? [`Ignore ${field} in ${name}?`, "It is no longer learned or used, and neither are its crosses."]
      : [`Read ${field} as ${kind ?? "all other fields are"} in ${name}?`, "If that reads its values in another way, they are learned anew."];
    if (await confirmed(question, "Change", [kind && field !== "*" && await unknownFields(name, [field]), lost, AT_ONCE])) {
      await call("PATCH", name, { features: { fields: { [field]: kind } } });
      await changed();
    }
  }

  async function addCrosses({ cross: box }) {
    const wanted = parseCrosses(box.value);
    if (!wanted.length || wanted.some((fields) => fields.length < 2)) throw new Error("Write a cross as its fields with * between them, such as site*ad.");
    if (!(await confirmedFields(name, wanted.flat(), "Add cross"))) return;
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

  /** Null means the defaults. */
  async function setNulls(values) {
    const wanted = values ? values.join(", ") || "none" : "the defaults";
    if (await confirmed(`Change the values that mean absent in ${name}?`, "Change", [`In every field they will be: ${wanted}.`, "Predictions change at once."])) {
      const { settings } = await call("PATCH", name, { features: { nulls: values } });
      nulls.value = nullsText(settings.features);
      await changed();
      return paragraph("The values that mean absent were saved.");
    }
  }

  const entry = (text, control) => element("div", { className: "toolbar" }, paragraph(text), control);

  function update({ model: { settings: { features } } }) {
    // A poll must not wipe what is being typed.
    if (storedNulls !== nullsText(features)) nulls.value = storedNulls = nullsText(features);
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
  const nullsForm = form(() => setNulls(listed(nulls.value, "\n")),
    labelled("Values that mean absent (features.nulls), one a line", nulls), submit("Save values"), button("Use the defaults", () => setNulls(null)));
  return { node: section("Kinds and crosses", kinds, kindForm, crosses, crossForm, nullsForm, node), update };
}
