// Trying a prediction.
import { call } from "./api.js";
import { element, labelled, paragraph, scroller, section, submit, table } from "./dom.js";
import { outcome } from "./outcome.js";
import { figure, folded } from "./text.js";

const SUGGESTED_FIELDS = 20;

export function predictPanel(name) {
  const { node, form } = outcome("predict");
  async function explain({ features }) {
    // Sent as typed: parsing it here would round long ids.
    const answer = await call("POST", `${name}/explain`, `{"features": ${features.value}}`);
    const rows = answer.contributions.map(({ field, value, share }) => [field, value, share.toFixed(3)]);
    return [
      paragraph("Click probability: ", element("strong", {}, `${figure(100 * answer.probability, 3)}%`)),
      scroller(table(["Field", "Value", "Log-odds"], [...rows, ["(base rate)", "", answer.bias.toFixed(3)]])),
    ];
  }
  const input = element("textarea", { name: "features", rows: 3, required: true });
  let suggested = "";

  /** Until something is typed, the box has the model's own fields, with a value where a segment knows one. */
  function update({ fields, segments }) {
    const known = (field) => segments?.find((it) => folded(it.field) === folded(field))?.values[0]?.value ?? "";
    const names = (fields?.fields ?? []).filter((it) => it.learned.share > 0 && it.kind !== "ignore").map((it) => it.name).sort();
    if (input.value === suggested && document.activeElement !== input) {
      input.value = suggested = JSON.stringify(Object.fromEntries(names.slice(0, SUGGESTED_FIELDS).map((field) => [field, known(field)])));
    }
  }

  return { node: section("Try a prediction", form(explain, labelled("Features, as JSON", input), submit("Predict")), node), update };
}
