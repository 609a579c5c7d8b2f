// The page of a follower, which only scores.
import { call } from "./api.js";
import { element, hint, named, rebuild, scroller, table } from "./dom.js";
import { count, duration, sentence } from "./text.js";

const STALE_SECONDS = 10;
const COLUMNS = {
  Model: (copy) => copy.name,
  Status: (copy) => copy.status,
  Version: (copy) => count(copy.version),
  "Last current": (copy) => `${duration(copy.stalenessSeconds)} ago`,
  Problem: (copy) => (copy.problem ? sentence(copy.problem) : "–"),
  "Fields never learned": (copy) => copy.unknownFields.join(", ") || "–",
};

export function followerPage(service) {
  const list = scroller(hint("Loading…"));
  async function refresh() {
    const copies = await call("GET", "");
    const rows = copies.map((copy) => Object.values(COLUMNS).map((cell) => cell(copy)));
    rebuild(list, JSON.stringify(rows), () => (rows.length
      ? table(Object.keys(COLUMNS), rows, (i) => copies[i].problem || copies[i].stalenessSeconds > STALE_SECONDS)
      : hint("The service has no models.")));
  }
  const about = hint("It scores with copies of the models of ", named(service), ", which has the console that changes them.");
  return { title: "Follower", nodes: [element("h1", {}, "Follower"), about, element("section", {}, list)], refresh };
}
