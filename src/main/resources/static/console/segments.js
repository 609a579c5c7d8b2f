// The meters of each value of the fields that are watched, and choosing those fields.
import { reconfigure } from "./api.js";
import { confirmed } from "./dialogs.js";
import { element, hint, inline, labelled, named, plainButton, rebuild, scroller, section, submit, table } from "./dom.js";
import { fieldInput } from "./fields.js";
import { outcome } from "./outcome.js";
import { folded, percent } from "./text.js";

const SHOWN_VALUES = 6;
const HEADINGS = ["Value", "Status", "Share", "Click rate", "Earlier", "Predicted", "Surprise"];

const statusText = ({ status, heldClickShare }) =>
  (typeof heldClickShare === "number" ? `${status}; held: ${percent(heldClickShare, 0)} of its clicks` : status);

const row = (it) => [named(it.value), statusText(it), percent(it.share, 2),
  ...[it.clickRate, it.earlierClickRate, it.predictedRate].map((rate) => percent(rate, 2)), it.surprise.toFixed(1)];

export function segmentsPanel(name, changed) {
  const { node, form, button } = outcome();
  const list = element("div");
  let blocks = [];

  async function add({ field }) {
    const wanted = field.value.trim();
    await reconfigure(name, ({ segments }) => {
      if (segments.some((it) => folded(it) === folded(wanted))) throw new Error(`${wanted} is watched already.`);
      return { segments: [...segments, wanted] };
    });
    field.value = "";
    await changed();
  }

  async function remove(field) {
    if (await confirmed(`Stop watching ${field}?`, "Stop watching", ["The meters of its values are lost. What the model has learned stays."])) {
      await reconfigure(name, ({ segments }) => ({ segments: segments.filter((it) => folded(it) !== folded(field)) }));
      await changed();
    }
  }

  function block(field) {
    const rows = scroller();
    let values = [];
    let all = false;
    const more = plainButton("", () => {
      all = !all;
      show(values);
    }, "quiet");
    function show(latest) {
      values = latest;
      const shown = values.filter((it, i) => all || i < SHOWN_VALUES || it.status !== "ok");
      const cells = shown.map((it) => [it.value, ...row(it).slice(1)]);
      rebuild(rows, JSON.stringify(cells), () => shown.length
        ? table(HEADINGS, shown.map(row), (i) => shown[i].status !== "ok")
        : hint("No example has had this field since it was added."));
      more.hidden = !all && shown.length === values.length;
      more.textContent = all ? "Show fewer" : `Show all ${values.length}`;
    }
    const heading = element("div", { className: "toolbar" },
      element("h3", {}, named(field)), element("div", {}, more, button("Stop watching", () => remove(field), "quiet")));
    return { node: element("div", {}, heading, rows), show };
  }

  function update({ segments }) {
    if (!segments) return;
    rebuild(list, JSON.stringify(segments.map((it) => it.field)), () => {
      blocks = segments.map((it) => block(it.field));
      return blocks.length ? blocks.map((it) => it.node) : hint("None. Watch a field, such as the advertiser, to see a fault in one of its values.");
    });
    segments.forEach((it, i) => blocks[i].show(it.values));
  }

  return { node: section("Segments", list, form(add, inline(labelled("Field to watch", fieldInput()), submit("Watch"))), node), update };
}
