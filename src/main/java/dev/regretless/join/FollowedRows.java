package dev.regretless.join;

import dev.regretless.feature.Hashes;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Impressions that have left their window, and are kept with their features through the {@link DelayStages}. Within a
 * bound on the heap they are a sample that thins with age. It is drawn by id, so it does not depend on who clicks.
 */
final class FollowedRows {
    private static final int STAGES = DelayStages.COUNT;

    /** The {@link Row#clickStage} of a click within the window, and of none. */
    static final int IN_WINDOW = -1;

    static final int NO_CLICK = STAGES;

    private static final int ROW_BYTES = 144;
    private static final long SAMPLE_SALT = Hashes.of("followed");

    /** The largest stage keeps this share of its rows when the bound is passed, and all grow again below this share. */
    private static final double THINNING = 0.8;

    private final List<Stage> stages = Stream.generate(Stage::new).limit(STAGES).toList();
    private final Map<Long, Row> byId = new HashMap<>();
    private long bytes;

    /** One impression. {@code clock} is that of its run, and {@code score} the probability that the model gave it. */
    static final class Row {
        final long id;
        final long entry;
        final long clock;
        final double score;

        /** The clicks of the stages before this one counted as within its window, because it was held. */
        final int firstStage;

        final byte[] packed;
        int stage;
        int clickStage = NO_CLICK;

        Row(long id, long entry, long clock, double score, int firstStage, byte[] packed) {
            this.id = id;
            this.entry = entry;
            this.clock = clock;
            this.score = score;
            this.firstStage = firstStage;
            this.packed = packed;
        }

        long bytes() {
            return (long) ROW_BYTES + packed.length;
        }
    }

    private static final class Stage {
        final ArrayDeque<Row> rows = new ArrayDeque<>();
        long bytes;

        /** The share of ids that it would take. It takes none that the stage before has not. */
        double share = 1;
    }

    int size() {
        return byId.size();
    }

    long bytes() {
        return bytes;
    }

    @Nullable
    Row find(long id) {
        return byId.get(id);
    }

    /** The share of ids that a stage takes, unless an earlier one takes fewer. */
    double share(int stage) {
        return stages.get(stage).share;
    }

    boolean samples(long id, int stage) {
        return draw(id) < stages.get(stage).share;
    }

    private static double draw(long id) {
        return Hashes.uniform(id, SAMPLE_SALT);
    }

    /** Puts a row at the end of a stage, and thins the sample if it then passes the bound. */
    void add(Row row, int number, long maxBytes) {
        if (byId.putIfAbsent(row.id, row) == null) {
            enter(row, number);
        }
        while (bytes > maxBytes) {
            thin(Collections.max(stages, Comparator.comparingLong(it -> it.bytes)));
        }
    }

    private void enter(Row row, int number) {
        row.stage = number;
        stages.get(number).rows.addLast(row);
        count(stages.get(number), row.bytes());
    }

    /**
     * Ends a stage for its rows whose runs are no later than a clock. Each is shown to {@code ended}, and then goes on
     * to the next stage, if that is before {@code depth} and samples it.
     */
    void end(int number, long clock, int depth, long maxBytes, Consumer<Row> ended) {
        Stage stage = stages.get(number);
        int had = stage.rows.size();
        while (!stage.rows.isEmpty() && stage.rows.getFirst().clock <= clock) {
            Row row = stage.rows.removeFirst();
            ended.accept(row);
            if (number + 1 < depth && samples(row.id, number + 1)) {
                count(stage, -row.bytes());
                enter(row, number + 1);
            } else {
                forget(stage, row);
            }
        }
        if ((double) bytes < THINNING * (double) maxBytes) {
            // The share grows by about half for each time that the stage's rows are replaced.
            double replaced = had == 0 ? 1 : 1 - (double) stage.rows.size() / had;
            stage.share = Math.min(1, stage.share * (1 + replaced / 2));
        }
    }

    private void thin(Stage stage) {
        stage.share =
                THINNING * stage.rows.stream().mapToDouble(row -> draw(row.id)).reduce(0, Math::max);
        stage.rows.removeIf(row -> {
            boolean leaves = draw(row.id) >= stage.share;
            if (leaves) {
                forget(stage, row);
            }
            return leaves;
        });
    }

    private void forget(Stage stage, Row row) {
        byId.remove(row.id);
        count(stage, -row.bytes());
    }

    private void count(Stage stage, long more) {
        stage.bytes += more;
        bytes += more;
    }

    void clear() {
        for (Stage stage : stages) {
            stage.rows.clear();
            count(stage, -stage.bytes);
        }
        byId.clear();
    }

    void write(StateSink out) {
        for (Stage stage : stages) {
            out.putDouble(stage.share);
            out.putLong(stage.rows.size());
            for (Row row : stage.rows) {
                out.putLongs(new long[] {row.id, row.entry, row.clock});
                out.putDouble(row.score);
                out.putLong(row.firstStage);
                PackedRows.write(out, row.packed);
                out.putLong(row.clickStage - IN_WINDOW);
            }
        }
    }

    void read(StateReader in) throws IOException {
        for (int number = 0; number < STAGES; number++) {
            stages.get(number).share = Math.min(1, in.getSum());
            for (long left = in.getTotal(); left > 0; left--) {
                var row = new Row(
                        in.getLong(),
                        in.getTotal(),
                        in.getTotal(),
                        in.getSum(),
                        in.getCount(STAGES),
                        PackedRows.read(in));
                row.clickStage = in.getCount(NO_CLICK - IN_WINDOW) + IN_WINDOW;
                StateReader.require(row.score < 1, "it holds an impossible impression");
                add(row, number, Long.MAX_VALUE);
            }
        }
    }
}
