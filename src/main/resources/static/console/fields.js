// How each field comes in predictions and in learning.
import { element, hint, input, named, rebuild, scroller, section, table } from "./dom.js";
import { count, percent } from "./text.js";

const SUGGESTIONS = "field-names";

/** A box for a field's name, which suggests those that this panel lists. */
export function fieldInput() {
  const box = input("field", { required: true, pattern: ".*\\S.*" });
  box.setAttribute("list", SUGGESTIONS);
  return box;
}

function use({ share, form, unknownShare }, sampledRows) {
  if (!sampledRows) return "–";
  return [percent(share, 2), form, unknownShare >= 0.005 && `${percent(unknownShare, 2)} unknown`].filter(Boolean).join(", ");
}

export function fieldsPanel() {
  const list = scroller();
  const sample = hint();
  const names = element("datalist", { id: SUGGESTIONS });

  function update({ fields: audit }) {
    if (!audit) return;
    const { fields, askedRows, learnedRows } = audit;
    const rows = fields.map((it) => [it.name, it.status, it.kind, use(it.asked, askedRows), use(it.learned, learnedRows)]);
    rebuild(list, JSON.stringify(rows), () => rows.length
      ? table(["Field", "Status", "Kind", "In predictions", "In learning"], rows.map(([name, ...rest]) => [named(name), ...rest]), (i) => fields[i].status !== "ok")
      : hint("None yet."));
    const sorted = fields.map((it) => it.name).sort();
    rebuild(names, JSON.stringify(sorted), () => sorted.map((value) => element("option", { value })));
    sample.textContent = `The share of rows that have each field, in samples of ${count(askedRows)} predicted on one replica and ${count(learnedRows)} learned.`;
  }

  return { node: section("Fields", sample, list, names), update };
}
