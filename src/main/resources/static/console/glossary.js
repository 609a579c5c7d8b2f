// The terms that the pages use, explained.
import { details, element } from "./dom.js";

const TERMS = {
  "Log loss": "The mean of −ln of the probability given to what happened, before learning from it. Lower is better. Its unit is the nat.",
  "Normalised entropy": "The log loss divided by that of always predicting the average click rate. Below 1, the model beats that constant.",
  AUC: "The chance that a click got a higher probability than a non-click. 0.5 is guessing, and 1 is perfect.",
  Calibration: "Predicted clicks divided by observed clicks. 1 is right, and above 1 the model predicts too many.",
  "Top calibration": "The same in the tenth of the examples with the highest probabilities, which are the ones that win auctions.",
  Recent: "The last 15 minutes that had examples and have not been undone.",
  Features: "The values, numbers and crosses for which the model holds a weight.",
  Version: "A count of the examples, impressions, clicks and changes that the model has taken in. It never falls.",
  Warm: "The model has learned enough for its probabilities to be bid on.",
  Anomaly: "A run of minutes whose click rate or log loss differs from the minutes before by far more than chance, or whose clicks were missing.",
  Segment: "The traffic that has one value of a field, such as one advertiser.",
  Surprise: "How unlikely a segment's recent clicks are, in nats. Flags begin at about 12.",
  Kind: "How a field is read: as a category, as a number (numeric), as a standardised number (scaled), as several categories (list), "
    + "as numbers by position (vector), as an hour and a weekday (time), by its form (auto) or not at all.",
  Cross: "A feature for each combination of the values of some fields, such as site × ad.",
  Challenger: "A second learner that learns from the same events and serves only its share of units.",
  Arm: "The units, such as users, that one learner serves in a live test. Its earnings are the bids of its clicks.",
  Follower: "An ad server or a sidecar that scores with a copy of the weights, about a second behind, and learns nothing.",
  "Window regret": "How much more loss the model had on the latest examples than the best fixed weights within the radius would have had.",
  Source: "A Kafka topic that the model reads. Skipped messages were bad, and missed ones were deleted before they were read.",
  Parent: "The model whose clicked impressions a model of conversions learns from.",
  Followed: "An impression that is kept past its window, in case its click or conversion comes later.",
  Orphan: "A click whose impression never came.",
  "p50, p99": "The times within which half, and 99%, of prediction requests were answered.",
};

export const glossary = () => details("What the terms mean", element("dl", { className: "terms" },
  Object.entries(TERMS).flatMap(([term, meaning]) => [element("dt", {}, term), element("dd", {}, meaning)])));
