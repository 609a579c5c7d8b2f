package dev.regretless.join;

/** What is wrong with a model's feeds. Where several hold, the first is shown. */
public enum FeedFault {
    /** No click has come, where the recent rate predicts 50 or more. */
    CLICKS_STOPPED,

    /** Impressions have far fewer clicks than the healthy past predicts. */
    CLICKS_SHORT,

    /** Clicks are being delivered half a window late or more, or too many come too late to count. */
    CLICKS_BEHIND,

    /** Far more clicks than usual find no impression. */
    IMPRESSIONS_BEHIND,

    /** Hardly a click has ever joined an impression, so there is no healthy past for the other tests to go by. */
    JOINS_SHORT,

    /** Many impressions have the id of an earlier one that they are not a retry of. They are not learned. */
    IDS_REPEATED,
    /** Labelled examples have far fewer clicks than the healthy past predicts. They are learned all the same. */
    LABELS_SHORT
}
