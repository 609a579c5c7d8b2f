// How each field comes in predictions and in learning.
import { call } from "./api.js";
import { confirmed } from "./dialogs.js";
import { element, hint, input, named, rebuild, scroller, section, table } from "./dom.js";
import { count, folded, percent } from "./text.js";

const SUGGESTIONS = "field-names";

/** A box for a field's name, which suggests those that this panel lists. */
export function fieldInput() {
  const box = input("field", { required: true, pattern: ".*\\S.*" });
  box.setAttribute("list", SUGGESTIONS);
  return box;
}

/** A sentence about those of some fields that the model has never had, or false. A name may be misspelt. */
export async function unknownFields(model, names) {
  const { fields } = await call("GET", `${model}/fields`);
  const unknown = names.filter((name) => !fields.some((it) => folded(it.name) === folded(name) && it.status !== "never-seen"));
  return fields.length > 0 && unknown.length > 0 && `No recent row or prediction has had ${[...new Set(unknown)].join(", ")}. Check the spelling.`;
}

/** Asks before settings name such a field. */
export async function confirmedFields(model, names, verb) {
  const unknown = await unknownFields(model, names);
  return !unknown || confirmed(`${verb} all the same?`, verb, [unknown]);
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
