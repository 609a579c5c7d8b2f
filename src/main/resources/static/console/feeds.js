// The health of a model's feeds, and accepting a fall in clicks.
import { accept } from "./accept.js";
import { element, figureList, hint, notice, section } from "./dom.js";
import { outcome } from "./outcome.js";
import { count, duration } from "./text.js";

const FIGURES = {
  "Held impressions": ({ feeds }) => count(feeds.held),
  "Dropped impressions": ({ join }) => count(join.withheld),
  "Repeated ids": ({ join }) => count(join.repeats),
  "Left out of the sample": ({ join }) => count(join.downsampled),
  "Missing clicks": ({ feeds }) => count(feeds.missingClicks),
  "Click lag": ({ feeds }) => duration(feeds.clickLagSeconds),
  "Late clicks": ({ feeds }) => `${(100 * feeds.lateShare).toFixed(1)}%`,
  "Followed impressions": ({ join }) => count(join.followed),
  "Delay not yet seen": ({ feeds }) => duration(feeds.unseenDelaySeconds),
  "Window for 99%": ({ feeds }) => duration(feeds.windowFor99PercentSeconds),
  "Times ahead": ({ feeds }) => count(feeds.futureTimes),
};

/** The model's status gives a reason for one fault only, and for none while it is frozen. */
const FAULTS = {
  "clicks-stopped": "no clicks are coming",
  "clicks-short": "impressions have far fewer clicks than expected",
  "clicks-behind": "clicks are being delivered late",
  "impressions-behind": "far more clicks than usual find no impression",
  "joins-short": "hardly any click has ever joined an impression",
  "ids-repeated": "many impressions have the id of an earlier one, and are not learned",
  "labels-short": "labelled examples have far fewer clicks than expected, and are learned all the same",
};

export const faultText = (fault) => `${fault}: ${FAULTS[fault] ?? "see the runbook"}.`;

export function feedsPanel(name, changed) {
  const { node, button } = outcome();
  const faults = element("div");
  const figures = figureList(FIGURES);

  const accepter = button("Accept the fall", () => accept(name, changed), "danger");

  function update({ model }) {
    // During an upgrade an older pod may answer, which reports no feeds.
    if (!model.feeds) return;
    const notices = model.feeds.faults.map((fault) => notice(faultText(fault)));
    const { parent } = model.settings;
    faults.replaceChildren(...(notices.length ? notices : [hint("No faults.")]), ...(parent ? [hint(
      `Its impressions are the clicks of ${parent}, so every figure for clicks on this page is for conversions.`)] : []));
    accepter.hidden = !notices.length;
    figures.show(model);
  }

  accepter.hidden = true;
  return { node: section("Feeds", faults, figures.node, accepter, node), update };
}
