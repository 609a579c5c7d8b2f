package dev.regretless.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.RowKind;
import dev.regretless.learn.Learner;
import dev.regretless.learn.math.Logistic;
import dev.regretless.predict.RowExpander;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;

/** A click log that is hashed once, so that many learners can be run over it. */
public record HashedLog(String name, ExampleBatch rows) {
    static final RowExpander INTERCEPT = new RowExpander(Rows.settings("{}").features());

    /** Reads a table. A second column with the name {@code time_ms} has the rows' times, and is no feature. */
    public static HashedLog of(String name, String csv) {
        boolean timed = csv.startsWith("click,time_ms,");
        Iterator<String> lines = csv.lines().skip(1).iterator();
        var rows = new ExampleBatch();
        Rows.forEach(
                Rows.settings("{}").ignoring(List.of("time_ms")),
                Format.CSV,
                RowKind.EXAMPLE,
                csv.getBytes(UTF_8),
                row -> {
                    row.setTime(timed ? Long.parseLong(lines.next().split(",", 3)[1]) : Example.NO_TIME);
                    rows.add(row);
                });
        return new HashedLog(name, rows);
    }

    /** Reads one of the public streams.  */
    public static HashedLog ofPublic(String name) {
        try {
            return of(name, String.join("\n", PublicData.lines("streams/" + name + ".csv.gz")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has the learner score and then learn each row, and returns the mean log loss. */
    public double progressiveLoss(Learner learner) {
        return progressiveLoss(learner, 0);
    }

    /** The same, where only the rows from position {@code from} on count. */
    public double progressiveLoss(Learner learner, int from) {
        double loss = 0;
        var row = new Example();
        for (ExampleBatch.Cursor cursor = rows.cursor(); cursor.next(row); ) {
            double logit = learner.learn(INTERCEPT.expand(row.features()), row.click(), row.weight());
            loss += cursor.position() > from ? Logistic.loss(logit, row.click()) : 0;
        }
        return loss / (rows.count() - from);
    }
}
