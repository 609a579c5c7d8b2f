// Trying a prediction, and training from a file.
import { call } from "./api.js";
import { count, element, figure, hint, labelled, outcome, section, submit, table } from "./dom.js";

const MEDIA_TYPES = [
  [/\.(csv|tsv)(\.gz)?$/i, "text/csv"],
  [/\.vw(\.gz)?$/i, "text/x-vw"],
  [/./, "application/octet-stream"],
];

export function predictPanel(name) {
  const { node, form } = outcome();
  async function explain({ features }) {
    // Sent as typed: parsing it here would round long ids.
    const answer = await call("POST", `${name}/explain`, `{"features": ${features.value}}`);
    const rows = answer.contributions.map(({ field, value, share }) => [field, value, share.toFixed(3)]);
    return [
      element("p", {}, "Click probability: ", element("strong", {}, `${figure(100 * answer.probability, 3)}%`)),
      table(["Field", "Value", "Log-odds"], [...rows, ["(base rate)", "", answer.bias.toFixed(3)]]),
    ];
  }
  const input = element("textarea", { name: "features", rows: 3, required: true, value: '{"site": "news", "hour": 14}' });
  return { node: section("Try a prediction", form(explain, labelled("Features, as JSON", input), submit("Predict")), node) };
}

export function trainPanel(name, changed) {
  const { node, form } = outcome();
  async function train({ file, label, clicks, impressions, ignore }) {
    const [chosen] = file.files;
    const query = new URLSearchParams([label, clicks, impressions, ignore].filter((it) => it.value).map((it) => [it.name, it.value]));
    const [, type] = MEDIA_TYPES.find(([pattern]) => pattern.test(chosen.name));
    const receipt = await call("POST", `${name}/update?${query}`, chosen, type).catch((error) => {
      if (error.status === 413) error.message += `. For a large file: regretless replay FILE --server ${location.origin} --model ${name}`;
      throw error;
    });
    changed();
    const learned = element("p", {}, `Learned ${count(receipt.accepted)} rows of ${chosen.name}.`);
    return receipt.warning ? [learned, element("p", { className: "notice" }, `Warning: ${receipt.warning}.`)] : learned;
  }
  const fields = form(train,
    labelled("File", element("input", { type: "file", name: "file", required: true })),
    labelled("Label column (optional)", element("input", { name: "label" })),
    labelled("Or a column of click counts", element("input", { name: "clicks" })),
    labelled("With a column of impression counts", element("input", { name: "impressions" })),
    labelled("Columns to ignore, between commas (optional)", element("input", { name: "ignore" })),
    submit("Train"));
  const panel = section("Train from a file", hint("Drop a CSV, JSON Lines, Vowpal Wabbit or LIBSVM file here."), fields, node);
  panel.ondragover = panel.ondragleave = panel.ondrop = (event) => {
    event.preventDefault();
    panel.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") {
      fields.elements.file.files = event.dataTransfer.files;
      fields.requestSubmit();
    }
  };
  return { node: panel };
}
