package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.input.InvalidInputException;
import dev.regretless.model.Event;
import java.io.IOException;
import java.util.List;

/**
 * A write whose rows have been checked and hashed.
 *
 * @param warnings what the audit of its rows has found
 */
public record ParsedWrite(
        Event.Rows event, long unlabelled, long skipped, List<InvalidInputException> faults, List<String> warnings) {

    static ParsedWrite of(
            RequestRows.Body body, Feed feed, long key, LiveModel live, ServiceLimits limits, int auditedRows)
            throws IOException {
        try (var records = new RowRecords(body, feed, live, limits, auditedRows, true)) {
            return of(records, key);
        } catch (InvalidInputException e) {
            if (!e.isTooLarge() || live.model().status().variants().isEmpty()) {
                throw e;
            }
        }
        // A challenger must not make a write fail, so it goes without its variants of these rows.
        try (var records = new RowRecords(body, feed, live, limits, auditedRows, false)) {
            return of(records, key);
        }
    }

    private static ParsedWrite of(RowRecords records, long key) throws IOException {
        Event.Rows event = records.next(key, false);
        RequestRows rows = records.rows();
        return new ParsedWrite(
                event, rows.count() - event.batch().count(), rows.skipped(), rows.faults(), rows.warnings());
    }
}
