package dev.regretless.learn.auto.revision1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Features;
import dev.regretless.feature.Standardiser;
import dev.regretless.feature.Tags;
import dev.regretless.learn.Learner;
import dev.regretless.learn.Scorer;
import dev.regretless.learn.dense.Ball;
import dev.regretless.learn.dense.DenseLearner;
import dev.regretless.learn.dense.DenseMethod;
import dev.regretless.learn.math.Logistic;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.support.Rows;
import dev.regretless.table.Interleavings;
import dev.regretless.table.Slot;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The promises of {@link Scorer}, in every interleaving of a prediction with two updates. */
@ExtendWith(Interleavings.class)
class TornReadTest {
    private static final int MEMORY_BYTES = 1 << 20;

    private static Features row(int form, long key, double value) {
        var x = new Features();
        x.add(key, form, value);
        return x;
    }

    private static Learner learner(String keys) {
        return Rows.settings("{'learner':{" + keys + "}}").learner().create(false, MEMORY_BYTES);
    }

    private static List<Runnable> updates(Learner learner, Features x, boolean first, boolean second) {
        return List.of(() -> learner.learn(x, first, 1), () -> learner.learn(x, second, 1));
    }

    /** One feature as a prediction reads it, and its field's inputs to the blend. */
    private record Reading(AutoRow row, double[] inputs) {
        static Reading of(AutoRevision1 auto, Features x) {
            var reading = new Reading(AutoRow.withTerms(), new double[Blend.start(1)]);
            auto.table().find(x, reading.row.slots);
            reading.row.copySlots(1);
            reading.row.begin(1, null);
            auto.read(x, reading.row, reading.inputs);
            return reading;
        }

        double explainedNarrowWeight() {
            double[] blend = new double[Blend.start(0)];
            blend[Blend.NARROW] = 1;
            return (row.share(0, blend) - row.term(0).direct) / Logistic.moderation(row.narrowSpread);
        }
    }

    /** The reader's results over the two updates in which a changed click rate makes the feature's precision fall. */
    private static Interleavings.Results atAChangeOfRate(ToDoubleFunction<Reading> part) {
        var auto = new AutoRevision1(false, MEMORY_BYTES);
        var twin = new AutoRevision1(false, MEMORY_BYTES);
        Features x = row(Tags.CATEGORY, 1, 1);
        for (int t = 0; t < 20_000; t++) {
            auto.learn(x, t % 5 == 0, 1);
            twin.learn(x, t % 5 == 0, 1);
        }
        Slot slot = twin.table().find(x).of(0);
        double precision = slot.get(AutoRow.NARROW + 1);
        // The twin runs one example ahead, to find the update that detects the change.
        for (int t = 0; t < 1000; t++) {
            twin.learn(x, true, 1);
            if (slot.get(AutoRow.NARROW + 1) < precision / 100) {
                return Interleavings.of(updates(auto, x, true, false), () -> part.applyAsDouble(Reading.of(auto, x)));
            }
            auto.learn(x, true, 1);
        }
        throw new AssertionError("the precision never fell");
    }

    @Test
    void autosNarrowWeightIsNeverInflated() {
        atAChangeOfRate(reading -> reading.row.narrowMean).assertBetweenZeroAndAWholeOne();
    }

    @Test
    void autosWideWeightIsNeverInflated() {
        atAChangeOfRate(reading -> reading.row.wideMean).assertBetweenZeroAndAWholeOne();
    }

    @Test
    void autosExplanationUsesTheWeightThatItRead() {
        Interleavings.Results gaps =
                atAChangeOfRate(reading -> Math.abs(reading.explainedNarrowWeight() - reading.row.narrowMean));
        assertThat(Collections.max(gaps.interleaved())).isLessThan(1e-12);
    }

    @Test
    void autosCountsAreWithinOnePercentOfAWholeStateOrUnknown() {
        Interleavings.Results logOdds = atAChangeOfRate(reading -> reading.inputs[Blend.start(0) + Blend.LOG_ODDS]);
        assertThat(logOdds.interleaved())
                .containsAll(logOdds.whole())
                .allMatch(read -> read == 0 || logOdds.whole().stream().anyMatch(it -> Math.abs(read - it) < 0.0101));
    }

    @Test
    void aPredictionThatAnUpdateOverlapsReadsTheRowAgain() {
        var auto = new AutoRevision1(true, MEMORY_BYTES);
        Features x = row(Tags.CATEGORY, 1, 1);
        IntStream.range(0, 100).forEach(t -> auto.learn(x, t % 5 == 0, 1));
        Interleavings.beforeNextLoad(() -> auto.learn(x, true, 1));
        assertThat(auto.logit(x)).isEqualTo(auto.logit(x));
    }

    @Test
    void aReaderThatKeepsLosingTheRaceGivesUpAndReadsZeros() {
        var slot = new Slot(new long[2], 0);
        slot.setRatio(0, 1, 1);
        Runnable update = () -> slot.setRatio(0, slot.get(0) + 1, slot.get(1) + 1);
        Interleavings.Results read =
                Interleavings.of(List.of(update, update), () -> slot.getPair(0).first());
        assertThat(read.interleaved()).containsExactlyInAnyOrder(0.0, 1.0, 2.0, 3.0);
    }

    @Test
    void ftrlsWeightIsNotInflatedWhereAccessesKeepTheirOrder() {
        for (String keys : List.of("", ",'l1':0.01")) {
            Learner ftrl = learner("'type':'ftrl','beta':0,'l2':0" + keys);
            Features x = row(Tags.NUMERIC, 1, 1);
            ftrl.learn(row(Tags.NUMERIC, 1, 0.001), true, 1);
            Interleavings.of(updates(ftrl, x, false, true), () -> ftrl.logit(x)).assertBetweenZeroAndAWholeOne();
        }
    }

    @Test
    void anOutlierDoesNotInflateAnotherStandardisedValue() {
        var standardiser = new Standardiser(MEMORY_BYTES);
        IntStream.range(0, 10_000).forEach(t -> standardiser.learn(row(Tags.SCALED, 1, t % 3)));
        Runnable outlier = () -> standardiser.learn(row(Tags.SCALED, 1, 1e9));
        Interleavings.of(List.of(outlier, outlier), () -> {
                    Features x = row(Tags.SCALED, 1, 2);
                    standardiser.apply(x);
                    return x.value(0);
                })
                .assertBetweenZeroAndAWholeOne();
    }

    @Test
    void aNewFieldDoesNotGetTheWeightOfAnotherThatIsLearnedMeanwhile() {
        Features unknown = row(Tags.NUMERIC, 1, 1);
        assertThat(List.of("'type':'auto','revision':1", "'type':'ons'")).allSatisfy(keys -> {
            for (boolean explains : List.of(false, true)) {
                Learner learner = learner(keys);
                Features other = row(Tags.NUMERIC, 2, 1);
                Interleavings.beforeNextLoad(() -> learner.learn(other, true, 1));
                assertThat(explains ? learner.explain(unknown)[0] : learner.logit(unknown))
                        .isCloseTo(0, within(0.0));
                assertThat(learner.logit(other)).isPositive();
            }
        });
    }

    @Test
    void aDenseExplanationComesFromOneReadingOfTheWeights() {
        // The first weights nearly cancel, so dividing a later score by their sum would inflate the shares.
        Iterator<double[]> readings = Stream.iterate(new double[] {1, -0.999}, w -> new double[] {1, -0.5})
                .iterator();
        var ball = new Ball(10, 20, Ball.Step.PRACTICAL);
        var learner = new DenseLearner(new ChangingWeights(readings), ball, false, MEMORY_BYTES);
        Features x = row(Tags.NUMERIC, 1, 1);
        x.add(2, Tags.NUMERIC, 1);
        assertThat(learner.explain(x)).containsExactly(new double[] {1, -0.999}, within(1e-9));
    }

    /** A method whose weights have been updated each time that they are read. */
    private record ChangingWeights(Iterator<double[]> readings) implements DenseMethod {
        @Override
        public double[] weights() {
            return readings.next();
        }

        @Override
        public void grow(int d) {}

        @Override
        public double update(Step step) {
            throw new UnsupportedOperationException();
        }

        @Override
        public OptionalDouble bound(double examples) {
            return OptionalDouble.empty();
        }

        @Override
        public void write(StateSink out) {}

        @Override
        public void read(StateReader in, int d) {}
    }
}
