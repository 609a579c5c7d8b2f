// The Kafka topics that a model reads: their lag, bad messages and gaps.
import { accept } from "./accept.js";
import { details, element, hint, named, notice, paragraph, rebuild, scroller, section, table } from "./dom.js";
import { outcome } from "./outcome.js";
import { count, duration, inPageWords, sentence, time } from "./text.js";

const COLUMNS = {
  Feed: (source) => source.feed,
  Status: (source) => source.status,
  Unread: (source) => count(source.lag),
  Behind: (source) => (source.lagSeconds > 0 ? duration(source.lagSeconds) : "–"),
  Messages: (source) => count(source.messages),
  Skipped: (source) => count(source.skipped),
  Missed: (source) => count(source.missed),
};

const waitsForOperator = ({ status }) => status === "stopped" || status === "stalled";

function notes({ topic, reason, gaps, lastGapAt, badMessages, partitions }) {
  const stalled = partitions.filter((it) => it.stalled).map((it) => it.partition);
  return [
    reason && notice(sentence(inPageWords(reason)), stalled.length ? ` Stalled: partition ${stalled.join(", ")}.` : ""),
    gaps > 0 && notice("Messages of ", named(topic), ` were gone before they were read, last at ${time(lastGapAt)}.`),
    badMessages.length > 0 && details(`The latest bad messages of ${topic}`, badMessages.map((text) => paragraph(named(text)))),
  ].filter(Boolean);
}

export function sourcesPanel(name, changed) {
  const { node, button } = outcome();
  const list = scroller();
  const remarks = element("div");

  const goOn = button("Go on without them", () => accept(name, changed, `Go on reading the sources of ${name}?`, "Go on"), "danger");

  const panel = section("Sources", list, remarks, goOn, node, hint("Change them with PATCH, in the setting sources."));
  panel.hidden = true;

  function update({ model: { sources = [] } }) {
    panel.hidden = !sources.length;
    const titles = sources.map((it) => `${it.connection} / ${it.topic}`);
    rebuild(list, titles.join(), () =>
      table(["Topic", ...Object.keys(COLUMNS)], titles.map((title) => [named(title), ...Object.keys(COLUMNS).map(() => "")])));
    list.querySelectorAll("tbody tr").forEach((row, i) => {
      row.classList.toggle("flagged", Boolean(sources[i].reason));
      Object.values(COLUMNS).forEach((cell, column) => (row.cells[column + 1].textContent = cell(sources[i])));
    });
    // A list of bad messages that is open stays so while new ones come.
    const open = [...remarks.querySelectorAll("details[open] summary")].map((it) => it.textContent);
    rebuild(remarks, JSON.stringify(sources.map((it) => [it.reason, it.lastGapAt, it.badMessages])), () => sources.flatMap(notes));
    remarks.querySelectorAll("details").forEach((it) => (it.open = open.includes(it.firstChild.textContent)));
    goOn.hidden = !sources.some(waitsForOperator);
  }

  return { node: panel, update };
}
