// Accepting a change in clicks as real. One call does it for the feeds, the segments and the sources together.
import { call } from "./api.js";
import { confirmed } from "./dialogs.js";
import { paragraph } from "./dom.js";
import { counted, time } from "./text.js";

function consequences({ frozen, feeds, sources = [] }) {
  const held = counted(feeds.held, "held impression");
  return [
    frozen && `The model is frozen, so nothing is learned${feeds.held ? `: its ${held} are only scored` : ""}.`,
    !frozen && feeds.held > 0 && `Its ${held} are learned with the clicks that they have. If a feed is at fault, its probabilities will be too low.`,
    feeds.faults.includes("clicks-stopped") && "No clicks are coming, so those count as non-clicks. Later impressions are held again until clicks return.",
    "Every flagged segment's present rate becomes its usual one, and so does a fall in the whole feed.",
    sources.some(({ status }) => status === "stopped" || status === "stalled") && "Bad messages are skipped for good, and stalled partitions are no longer waited for.",
  ];
}

export async function accept(name, changed, question = `Take the present clicks of ${name} as real?`, verb = "Accept") {
  if (await confirmed(question, verb, consequences(await call("GET", name)))) {
    await call("POST", `${name}/feeds/accept`);
    await changed();
    return paragraph(`Accepted at ${time(Date.now())}.`);
  }
}
