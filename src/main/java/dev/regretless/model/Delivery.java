package dev.regretless.model;

import java.util.List;

/**
 * The circumstances in which an event is applied.
 *
 * @param time when it was sent to the log, in epoch milliseconds
 * @param undone examples and impressions in these ranges keep their ids and versions, and are not learned
 * @param pause is run after each row
 */
record Delivery(long time, List<EventRange> undone, Runnable pause) {}
