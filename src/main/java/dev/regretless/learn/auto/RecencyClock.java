package dev.regretless.learn.auto;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.stream.LongStream;

/**
 * Time as the rows tell it: how far it has come, and how long a label takes. The lag is measured where rows are shown
 * before they are learned. For a labelled example it is taken to be the click window.
 */
final class RecencyClock {
    private static final double LAG_MEMORY = 1024;

    private long wall = Long.MAX_VALUE;
    private long window = 1;
    private long shown = Example.NO_TIME;
    private long learned = Example.NO_TIME;
    private double meanLag;
    private double lags;
    private volatile Reading reading = new Reading(0, 1, 1);

    /**
     * What a reader needs, in milliseconds.
     *
     * @param now the time of a row that has none. It stands still while no rows come.
     * @param tick the resolution at which showings are remembered
     */
    record Reading(long now, long lag, long tick) {
        long timeOf(Features x) {
            return x.time() == Example.NO_TIME ? now : x.time();
        }
    }

    /** Any thread may ask. */
    Reading reading() {
        return reading;
    }

    boolean hasStarted() {
        return Math.max(shown, learned) != Example.NO_TIME;
    }

    /** See {@link Learner#setClock}. */
    void set(long wallMillis, long windowMillis) {
        wall = wallMillis;
        window = windowMillis;
    }

    void show(long time) {
        shown = Math.min(wall, Math.max(shown, time));
        publish();
    }

    void learn(long time) {
        long credible = Math.min(wall, time);
        learned = Math.min(wall, Math.max(learned, time));
        lags = Math.min(LAG_MEMORY, lags + 1);
        meanLag += ((double) (shown >= credible ? shown - credible : window) - meanLag) / lags;
        publish();
    }

    private void publish() {
        long lag = Math.max(1, Math.round(lags > 0 ? meanLag : (double) window));
        // A new tick garbles the showings that are remembered, so it follows the lag only from afar.
        double ratio = (double) (reading.tick * History.TICKS_READ) / (double) lag;
        long tick = ratio < 0.7 || ratio > 1.5 ? Math.max(1, lag / History.TICKS_READ) : reading.tick;
        reading = new Reading(Math.max(shown + tick, learned + lag), lag, tick);
    }

    void write(StateSink out) {
        writeWeights(out);
        out.putLong(shown);
        out.putLong(learned);
        out.putDoubles(new double[] {meanLag, lags});
    }

    void read(StateReader in) throws IOException {
        readWeights(in);
        shown = in.getLong();
        learned = in.getLong();
        meanLag = in.getSum();
        lags = in.getSum();
    }

    void writeWeights(StateSink out) {
        LongStream.of(reading.now, reading.lag, reading.tick).forEach(out::putLong);
    }

    void readWeights(StateReader in) throws IOException {
        reading = new Reading(in.getLong(), in.getTotal(), in.getTotal());
        StateReader.require(reading.tick > 0, "its clock has no tick");
    }
}
