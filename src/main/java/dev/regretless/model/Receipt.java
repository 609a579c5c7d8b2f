package dev.regretless.model;

/**
 * The result of applying an event.
 *
 * @param accepted the rows that were new, or 1 for an action that changed something
 * @param duplicates the rows that had come before
 */
public record Receipt(int accepted, int duplicates, long version) {}
