package dev.regretless.feature;

/** What a batch of rows is. */
public enum Feed {
    EXAMPLES,
    IMPRESSIONS,
    CLICKS
}
