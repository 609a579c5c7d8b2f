package dev.regretless.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.engine.restore.SnapshotFile;
import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.format.row.Format;
import dev.regretless.learn.math.Logistic;
import dev.regretless.model.Model;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateDigest;
import dev.regretless.state.StateWriter;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a logit that is not a number, from the learner's sum to the probability that is served. */
class UndefinedLogitTest {
    private static final String OVERFLOWING_ROW = "|f a:1 b:-1";

    /** A model loaded from a snapshot in which the weights of a and b both overflow to infinity. */
    private static Model forged() throws IOException {
        var model = new Model(Rows.settings("{'learner':{'type':'ftrl','alpha':1e6},'features':{'intercept':false}}"));
        // One click at even odds leaves z = −x/2 in each slot.
        Rows.train(model, Format.VW, "1 |f a:0.123 b:0.123");
        long z = Double.doubleToLongBits(-0.123 / 2);
        ByteBuffer stored = ByteBuffer.wrap(Rows.snapshot(model)).position(8);
        byte[] forged = StateWriter.toBytes(FormatLevel.NEWEST, out -> {
            for (int length = stored.getInt(); length != 0; length = stored.getInt()) {
                if (length < 0) {
                    out.putSectionMark();
                }
                for (int left = length / Long.BYTES; left > 0; left--) {
                    long word = stored.getLong();
                    out.putLong(word == z ? Double.doubleToLongBits(-1e308) : word);
                }
                stored.position(stored.position() + Integer.BYTES);
            }
        });
        return SnapshotFile.read(new ByteArrayInputStream(forged), settings -> {}, Long.MAX_VALUE);
    }

    @Test
    void eachIsServedAsEvenOddsAndCountedAndOnlyTheFirstIsLogged() throws IOException {
        Model model = forged();
        model.countUndefinedLogitsIn(new UndefinedLogits("forged"));
        var lines = new ArrayList<String>();
        var handler = new Handler() {
            @Override
            public void publish(LogRecord line) {
                lines.add(line.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger log = Logger.getLogger(UndefinedLogits.class.getName());
        log.addHandler(handler);
        try {
            assertThat(Rows.train(model, Format.VW, "|f a:1")[0]).isEqualTo(Logistic.sigmoid(Logistic.MAX_LOGIT));
            assertThat(model.undefinedLogits().count()).isZero();

            assertThat(Rows.train(model, Format.VW, OVERFLOWING_ROW)).containsExactly(0.5);
            assertThat(model.undefinedLogits().count()).isEqualTo(1);

            ModelSettings settings = model.status().settings();
            Features candidate =
                    Rows.read(settings, Format.VW, OVERFLOWING_ROW).get(0).features();
            assertThat(Rows.auction(model, new Features(), Rows.block(Stream.of(candidate)), false))
                    .containsExactly(0.5);
            assertThat(model.undefinedLogits().count()).isEqualTo(2);

            assertThat(Rows.train(model, Format.VW, "1 " + OVERFLOWING_ROW)).containsExactly(0.5);
            assertThat(model.undefinedLogits().count()).isEqualTo(3);
            assertThat(model.status().tally().total().loss()).isCloseTo(2 * Math.log(2), within(1e-12));
        } finally {
            log.removeHandler(handler);
        }
        assertThat(lines).singleElement().asString().contains("Model forged", "not a number");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ftrl", "bayes"})
    void learningGoesOnAsIfTheLogitWereZero(String type) {
        List<String> states = Stream.of(Double.NaN, 0.0)
                .map(offset -> {
                    Learner learner = Rows.settings("{'learner':{'type':'%s'}}", type)
                            .learner()
                            .create(false, 1 << 20);
                    var x = new Features();
                    x.add(1, Tags.NUMERIC, 1);
                    x.setOffset(offset);
                    learner.learn(x, true, 1);
                    return StateDigest.of(learner::write);
                })
                .toList();
        assertThat(states.get(0)).isEqualTo(states.get(1));
    }
}
