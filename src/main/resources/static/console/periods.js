// The history's periods, anomalies and actions: their words, and their arithmetic.
import { counted, figure, inPageWords, percent, time } from "./text.js";

/** An anomaly that has ended stays at the top of the page for this long. */
const OPEN_MILLIS = 24 * 3_600_000;

const ACTIONS = {
  reconfigure: "Settings changed",
  freeze: "Frozen",
  unfreeze: "Unfrozen",
  "add-challenger": "Challenger added",
  "remove-challenger": "Challenger removed",
  promote: "Challenger promoted",
  "accept-feeds": "Fall in clicks accepted",
  undo: "Undone",
  rollback: "Rolled back",
  upload: "Snapshot uploaded",
  "upload-learner": "Learner uploaded",
};

export const actionText = ({ action, detail }) => (ACTIONS[action] ?? action) + (detail ? `: ${inPageWords(detail)}` : "");

export const periodText = ({ from, to }) => `from ${time(from)} to ${time(to)}`;

/** Impressions whose clicks were missing were dropped, so nothing wrong was learned from them. */
export const needsUndo = ({ kind, undone, accepted }) => !undone && !accepted && kind !== "clicks-missing";

export function anomalyText(anomaly) {
  const { kind, usual, clickRate, logLoss, ongoing, undone, undoneShare, accepted, withheld } = anomaly;
  if (kind === "clicks-missing") {
    return `clicks were missing ${periodText(anomaly)}${ongoing ? ", and have not been seen to return" : ""}. `
      + `The model dropped ${counted(withheld, "impression")} and learned nothing wrong, so no undo is needed.`;
  }
  const what = kind === "loss-up"
    ? `log loss rose to ${figure(logLoss, 3)} (usually ${figure(usual.logLoss, 3)})`
    : `the click rate ${kind === "clicks-up" ? "rose" : "fell"} to ${percent(clickRate, 2)} (usually ${percent(usual.clickRate, 2)})`;
  const state = [
    accepted && "has been accepted as real",
    undone ? "has been undone" : undoneShare > 0 && `has been partly undone (${percent(undoneShare, 2)} of its events)`,
    ongoing && !undone && !accepted && "has not been seen to end",
  ];
  return `${what} ${periodText(anomaly)}${state.filter(Boolean).map((it) => `, and ${it}`).join("")}.`;
}

export const isOpen = ({ undone, accepted, to }, now) => !undone && !accepted && now - Date.parse(to) < OPEN_MILLIS;

export const middleSeconds = ({ from, to }) => (Date.parse(from) + Date.parse(to)) / 2000;

/** The periods that a range of seconds picks, as one: those whose middle it covers, or else any that it touches. */
export function picked(periods, start, end) {
  const covered = periods.filter((it) => middleSeconds(it) >= start && middleSeconds(it) <= end);
  const chosen = covered.length ? covered : periods.filter((it) => Date.parse(it.from) < 1000 * end && Date.parse(it.to) > 1000 * start);
  const [first, last] = [chosen[0], chosen.at(-1)];
  return first && { from: first.from, to: last.to, afterVersion: first.afterVersion, throughVersion: last.throughVersion };
}

/** A chart's points, each a time and some values. One with no values breaks the line where periods had no events. */
export function points(periods, values) {
  // Replicas' clocks may differ, which can list a minute twice or out of turn.
  const sorted = periods.toSorted((a, b) => middleSeconds(a) - middleSeconds(b));
  return sorted.flatMap((period, i) => {
    const point = [middleSeconds(period), ...values(period)];
    return i > 0 && Date.parse(sorted[i - 1].to) < Date.parse(period.from) ? [[Date.parse(period.from) / 1000], point] : [point];
  });
}
