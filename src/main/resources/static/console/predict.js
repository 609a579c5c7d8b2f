// Trying a prediction.
import { call } from "./api.js";
import { element, labelled, paragraph, scroller, section, submit, table } from "./dom.js";
import { outcome } from "./outcome.js";
import { figure } from "./text.js";

export function predictPanel(name) {
  const { node, form } = outcome();
  async function explain({ features }) {
    // Sent as typed: parsing it here would round long ids.
    const answer = await call("POST", `${name}/explain`, `{"features": ${features.value}}`);
    const rows = answer.contributions.map(({ field, value, share }) => [field, value, share.toFixed(3)]);
    return [
      paragraph("Click probability: ", element("strong", {}, `${figure(100 * answer.probability, 3)}%`)),
      scroller(table(["Field", "Value", "Log-odds"], [...rows, ["(base rate)", "", answer.bias.toFixed(3)]])),
    ];
  }
  const input = element("textarea", { name: "features", rows: 3, required: true, value: '{"site": "news", "hour": 14}' });
  return { node: section("Try a prediction", form(explain, labelled("Features, as JSON", input), submit("Predict")), node) };
}
