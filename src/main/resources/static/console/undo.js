// Undo: naming a range, previewing it, and confirming exactly what was previewed.
import { call } from "./api.js";
import { confirmed } from "./dialogs.js";
import { hint, input, labelled, notice, paragraph, reveal, section, setText, submit } from "./dom.js";
import { outcome } from "./outcome.js";
import { periodText } from "./periods.js";
import { count, counted, figure, parseTime, parseVersion, percent, time } from "./text.js";

function parseRange(start, end) {
  const ends = [start, end].map((text) => ({ text, version: parseVersion(text), time: parseTime(text) }));
  const unread = ends.find((it) => it.version == null && it.time == null);
  if (unread) throw new Error(`'${unread.text}' is neither a version, such as 1,200, nor a time, such as ${time(Date.now())}.`);
  const [first, last] = ends;
  if ((first.version == null) !== (last.version == null)) throw new Error("One box has a version and the other a time. Give two versions, or two times.");
  if (first.version == null ? last.time < first.time : last.version <= first.version) throw new Error("The range must end after it starts.");
  if (first.version != null) return { afterVersion: first.version, throughVersion: last.version };
  // The page shows whole seconds, so an end that is given in them includes its second.
  return { from: new Date(first.time).toISOString(), to: new Date(last.time + (end.includes(".") ? 0 : 999)).toISOString() };
}

const versionsText = ({ afterVersion, throughVersion }) => `after version ${count(afterVersion)} through ${count(throughVersion)}`;

function effects({ recent, predictions: shift }) {
  return [
    recent.examples > 0 && recent.with != null
      && `On ${counted(recent.examples, "recent example")} that stay, the log loss is ${figure(recent.with)} with them and ${figure(recent.without)} without.`,
    shift && `On the latest ${counted(shift.rows, "row")}, the mean prediction would go from ${percent(shift.with)} to ${percent(shift.without)}. `
      + `A row's would move by ${figure(100 * shift.meanChange, 2)} points on average, and ${figure(100 * shift.largestChange, 2)} at most.`,
  ].filter(Boolean);
}

export function undoPanel(name, changed) {
  const { node, form, button } = outcome();
  const start = input("start", { required: true, placeholder: "1,200, or 2030-01-31 14:00" });
  const end = input("end", { required: true });
  const origin = Object.assign(hint(), { hidden: true });
  const preview = submit("Dry run");
  /** Counts changes of the range. A preview holds only for the range that it was made for. */
  let edits = 0;

  function edited() {
    edits++;
    setText(origin, "");
    if (node.querySelector("button")) node.replaceChildren(hint("The range has changed. Run a dry run again."));
  }

  /** It goes by the versions that the preview resolved, since a range of times may have gained events since. */
  async function undo(previewed) {
    const { events, afterVersion, throughVersion } = previewed;
    const consequences = [`They are the examples and impressions ${versionsText(previewed)}. Later ones stay.`, "A snapshot is taken first, and rolling back to it brings them back."];
    if (!(await confirmed(`Rebuild ${name} without ${counted(events, "event")}?`, "Undo", consequences))) return [...node.childNodes];
    const done = await call("POST", `${name}/undo`, { afterVersion, throughVersion });
    await changed();
    return [paragraph(`Took out ${counted(done.events, "event")}.`), done.events !== events && notice(`The dry run had found ${count(events)}.`)];
  }

  async function dryRun() {
    const range = parseRange(start.value.trim(), end.value.trim());
    const before = edits;
    const answer = await call("POST", `${name}/undo`, { ...range, dryRun: true });
    if (edits !== before) return hint("The range has changed. Run a dry run again.");
    const asked = range.from && hint(`Read as ${periodText(range)}.`);
    if (!answer.events) return [asked, hint("There are no events to undo in that range.")];
    return [
      asked,
      paragraph(`${counted(answer.events, "event")} would go, ${versionsText(answer)}.`),
      ...effects(answer).map((text) => paragraph(text)),
      button("Undo them", () => undo(answer), "danger"),
    ];
  }

  /** Takes a period of the history. */
  function fill(period) {
    [start.value, end.value] = [count(period.afterVersion), count(period.throughVersion)];
    edited();
    setText(origin, `Picked ${periodText(period)}.${period.ongoing ? " The anomaly may be going on: stop its cause or freeze the model first." : ""}`);
    reveal(preview);
  }

  const fields = form(dryRun, labelled("After version, or from time", start), labelled("Through version, or to time", end), origin, preview);
  fields.oninput = edited;
  return { node: section("Undo", hint("Forget a range of events, and keep all that came after."), fields, node), fill };
}
