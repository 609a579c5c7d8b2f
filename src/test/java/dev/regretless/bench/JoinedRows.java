package dev.regretless.bench;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Hashes;
import dev.regretless.model.Event;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;

/** Gives labelled rows to a default model in this process, as impressions with new ids and then their clicks. */
final class JoinedRows {
    private static final long START = 1_700_000_000_000L;

    /** A record has so many, and one comes each millisecond. */
    private static final int RECORD_ROWS = 100;

    private final ExampleBatch rows;
    private final LoggedModel model;
    private final int oneClickIn;
    private long shown;

    JoinedRows(ExampleBatch rows, double downsample, int oneClickIn) {
        this.rows = rows;
        this.model = new LoggedModel(Rows.settings("{'clickWindow':'1s','downsample':%s}", downsample));
        this.oneClickIn = oneClickIn;
    }

    void send() throws IOException {
        var row = new Example();
        for (ExampleBatch.Cursor cursor = rows.cursor(); cursor.position() < rows.count(); ) {
            var impressions = new ExampleBatch(rows.byteCount() / rows.count() * 2 * RECORD_ROWS);
            var clicks = new ExampleBatch();
            while (impressions.count() < RECORD_ROWS && cursor.next(row)) {
                boolean clicked = row.click() && cursor.position() % oneClickIn == 0;
                row.setCounts(0, 0);
                row.setId(Hashes.pair(++shown, 1));
                impressions.add(row);
                if (clicked) {
                    row.features().clear();
                    clicks.add(row);
                }
            }
            model.apply(START + shown / RECORD_ROWS, new Event.Rows(Feed.IMPRESSIONS, 0, impressions));
            model.apply(START + shown / RECORD_ROWS, new Event.Rows(Feed.CLICKS, 0, clicks));
        }
    }
}
