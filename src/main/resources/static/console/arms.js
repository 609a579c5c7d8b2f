// The arms of a live test.
import { element, notice, rebuild, scroller, table } from "./dom.js";
import { count, interval, percent, sentence } from "./text.js";

const COLUMNS = {
  Arm: (arm) => arm.name,
  Share: (arm) => percent(arm.share),
  Impressions: (arm) => count(arm.impressions),
  Clicks: (arm) => count(arm.clicks),
  Earnings: (arm) => count(Math.round(arm.earnings)),
  "For each unit, against serving": (arm) => (arm.difference ? interval(arm.difference) : "–"),
  Verdict: (arm) => arm.verdict ?? "–",
};

export function armsTable() {
  const rows = scroller();
  const faults = element("div");
  function show(arms) {
    rebuild(rows, JSON.stringify(arms), () => (arms.length
      ? table(Object.keys(COLUMNS), arms.map((arm) => Object.values(COLUMNS).map((cell) => cell(arm))), (i) => arms[i].splitFault)
      : []));
    faults.replaceChildren(...arms.filter((arm) => arm.splitFault).map((arm) => notice(sentence(arm.splitFault))));
  }
  return { node: element("div", {}, rows, faults), show };
}
