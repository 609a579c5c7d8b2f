// What is flagged in the history, the segments, the fields and the feeds, named at the top of a model's page.
import { serviceNow } from "./api.js";
import { details, element, hint, named, notice, plainButton, rebuild, reveal, setText } from "./dom.js";
import { faultText } from "./feeds.js";
import { outcome } from "./outcome.js";
import { anomalyText, isOpen, needsUndo } from "./periods.js";
import { percent, sentence, time } from "./text.js";

const SHOWN = 4;

function segmentText({ status, clickRate, predictedRate, earlierClickRate, heldClickShare, since }) {
  if (status === "clicks-down" && typeof heldClickShare === "number") {
    return `its held impressions have had ${percent(heldClickShare, 0)} of their clicks.`;
  }
  const change = { "clicks-down": "fell", "clicks-up": "rose" }[status];
  return change
    ? `its click rate ${change} from ${percent(earlierClickRate, 2)} to ${percent(clickRate, 2)}, since ${time(since)}.`
    : `${status}, with a click rate of ${percent(clickRate, 2)} where ${percent(predictedRate, 2)} is predicted.`;
}

/** `accept` takes the present clicks as real, `pick` takes a period for undo, and the others are the panels to lead to. */
export function findingsPanel({ accept, pick, segments: segmentsNode, fields: fieldsNode, feeds: feedsNode }) {
  const { node: result, button } = outcome();
  const list = element("div");
  const unchecked = notice();
  let findings = [];

  const showFeeds = { verb: "Show feeds", act: () => reveal(feedsNode) };
  const remedy = (anomaly) => (needsUndo(anomaly) ? { verb: "Fill in undo", act: () => pick(anomaly) } : showFeeds);

  /** Each finding has a key that names it, a subject that stays as it is, and a text and an action that may change. */
  const find = ({ model, history, segments, fields }) => [
    (history?.anomalies ?? []).filter((it) => isOpen(it, serviceNow())).reverse().map((it) =>
      ({ key: [it.kind, it.ongoing], subject: ["Anomaly: "], text: anomalyText(it), acceptable: it.kind === "clicks-down" && it.ongoing, ...remedy(it) })),
    (segments ?? []).flatMap(({ field, values }) => values.filter((it) => it.status !== "ok").map((it) => ({
      key: [field, it.value],
      subject: ["Segment ", named(field), " = ", named(it.value), ": "],
      text: segmentText(it),
      acceptable: it.status !== "miscalibrated",
      verb: "Show segments",
      act: () => reveal(segmentsNode),
    }))),
    (fields?.fields ?? []).filter((it) => it.status !== "ok").map((it) => ({
      key: [it.name],
      subject: ["Field ", named(it.name), ": "],
      text: `${it.status}. ${sentence(it.reason ?? "see its row")}`,
      verb: "Show fields",
      act: () => reveal(fieldsNode),
    })),
    // The page gives the fault that is the model's status already.
    (model.feeds?.faults ?? []).filter((fault) => fault !== model.status).map((fault) =>
      ({ key: ["feed", fault], subject: ["Feed "], text: faultText(fault), ...showFeeds })),
  ];

  function build() {
    const rows = findings.map(({ subject, verb, acceptable }, i) => element("div", { className: "notice finding" },
      element("span", {}, subject, element("span", { className: "text" })), plainButton(verb, () => findings[i].act()), acceptable ? button("Accept", accept) : null));
    return rows.length > SHOWN ? [...rows.slice(0, SHOWN), details(`${rows.length - SHOWN} more`, rows.slice(SHOWN))] : rows;
  }

  const clear = hint();

  /** Returns how many things are flagged. */
  function update(reading) {
    // The first of each sort comes before the second of any, so that many of one sort hide no other.
    findings = find(reading).flatMap((sort) => sort.map((it, rank) => ({ ...it, rank }))).sort((a, b) => a.rank - b.rank);
    rebuild(list, JSON.stringify(findings.map((it) => [it.key, it.verb, it.acceptable])), build);
    list.querySelectorAll(".text").forEach((node, i) => setText(node, findings[i].text));
    const unread = Object.entries(reading.unread).map(([part, reason]) => `The ${part} could not be refreshed. ${sentence(reason)}`);
    setText(unchecked, unread.sort().join(" "));
    const watched = reading.segments?.length ? "history, segments or fields" : "history or fields";
    setText(clear, !findings.length && !unread.length && !reading.model.reason && `Nothing is flagged in the ${watched}.`);
    return findings.length;
  }

  return { node: element("div", { id: "findings", role: "region", ariaLabel: "Findings" }, list, unchecked, clear, result), update };
}
