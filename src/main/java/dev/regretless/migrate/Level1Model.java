package dev.regretless.migrate;

import dev.regretless.join.Arrival;
import dev.regretless.measure.Tally;
import dev.regretless.model.Challenger;
import dev.regretless.model.Model;
import dev.regretless.model.ModelParts;
import dev.regretless.model.Pipeline;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A model as release 0.1.0 stored it: its parts follow each other with no names, and none is left out. */
final class Level1Model {
    private static final int MAX_RECENT_LOSSES = 10_000;
    private static final int MAX_WINDOW_ROWS = 200_001;
    private static final int MAX_WINDOW_FEATURES = 1 << 21;

    /** The examples after which a challenger's first later comparison begins. */
    private static final long FIRST_LATER_COMPARISON = 1000;

    private final StateReader in;
    private final ModelParts parts;

    private Level1Model(StateReader in, ModelParts parts) {
        this.in = in;
        this.parts = parts;
    }

    static Model read(StateReader in, Consumer<ModelSettings> admit) throws IOException {
        Map<String, Object> settings = Documents.read(in);
        return ModelParts.assemble(
                ModelSettings.stored(OldSettings.convert(settings, FormatLevel.V1)),
                admit,
                parts -> new Level1Model(in, parts).readParts(settings));
    }

    private void readParts(Map<String, Object> settings) throws IOException {
        parts.read(new Section("progress", 1), in);
        Arrival now = readClock();
        parts.serving().readScales(in);
        OldLearners.read(in, settings, parts.serving());
        parts.read(new Section("tally", 1), in);
        parts.read(new Section("auc", 1), in);
        readRecentLosses();
        readRegret();
        estimateEvidence(parts.serving(), parts.tally().exampleCount());
        for (long left = in.getTotal(); left > 0; left--) {
            readChallenger();
        }
        parts.read(new Section("ids", 1), in);
        new Level1Impressions(in, now).readInto(parts.join().loader());
    }

    /** It followed one clock, which becomes the first of today's several. Returns the moment of the snapshot. */
    private Arrival readClock() throws IOException {
        long latest = in.getLong();
        long mark = in.getLong();
        long elapsed = in.getTotal();
        in.prepend(out -> out.putLongs(new long[] {latest, mark, elapsed, 1, mark, elapsed}));
        parts.read(new Section("clock", 2), in);
        return new Arrival(elapsed, mark, Arrival.NO_LOG);
    }

    /** Each row was one example. Today a row ends with its number of examples, here and in the regret's window. */
    private void readRecentLosses() throws IOException {
        prependWithCounts(in.getList(MAX_RECENT_LOSSES, row -> in.getLongs(3)));
        parts.read(new Section("recent-losses", 2), in);
    }

    private void readRegret() throws IOException {
        long[] lossAndFlags = in.getLongs(3);
        prependWithCounts(in.getList(MAX_WINDOW_ROWS, row -> {
            int features = in.getCount(MAX_WINDOW_FEATURES);
            // Each feature's key and value, and then the offset, the label, the weight and the loss.
            long[] words = in.getLongs(2 * features + 4);
            return LongStream.concat(LongStream.of(features), LongStream.of(words))
                    .toArray();
        }));
        in.prepend(out -> out.putLongs(lossAndFlags));
        parts.read(new Section("regret", 2), in);
    }

    private void prependWithCounts(List<long[]> rows) {
        in.prepend(out -> {
            out.putLong(rows.size());
            for (long[] row : rows) {
                out.putLongs(row);
                out.putLong(1);
            }
        });
    }

    /** A challenger had the serving learner's means and variances, and one comparison over all its examples. */
    private void readChallenger() throws IOException {
        String name = in.getString();
        Map<String, Object> settings = Documents.read(in);
        Challenger challenger = parts.addChallenger(name, settings);
        challenger.pipeline().standardiseLike(parts.serving());
        OldLearners.read(in, settings, challenger.pipeline());
        long[] comparison = in.getLongs(5);
        in.prepend(out -> {
            out.putLongs(comparison);
            out.putLong(0);
            out.putLong(FIRST_LATER_COMPARISON);
        });
        challenger.contest().read(in);
        estimateEvidence(challenger.pipeline(), challenger.contest().standing().examples());
    }

    /** How much a learner had learned was not stored. The meters tell that closely enough. */
    private void estimateEvidence(Pipeline pipeline, long examples) {
        Tally all = parts.tally();
        double clicks = (double) examples * (double) all.clickCount() / (double) Math.max(1, all.exampleCount());
        pipeline.evidence().set(clicks, (double) examples - clicks);
    }
}
