package dev.regretless.join;

/**
 * What the model decided about an impression when it arrived.
 *
 * @param undone it keeps its id and takes its click, but nothing is learned or counted
 * @param scoreOnly the model was frozen
 * @param logit what the model would have served for it, or NaN if it was not asked
 * @param warm whether the model had enough evidence for that logit to mean something
 */
public record ArrivalDecision(boolean undone, boolean scoreOnly, double logit, boolean warm) {}
