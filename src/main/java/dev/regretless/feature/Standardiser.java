package dev.regretless.feature;

import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slot;
import dev.regretless.table.Slots;
import java.lang.invoke.VarHandle;

/**
 * The running mean and variance of each {@code scaled} feature, by Welford's method. A value is standardised by figures
 * that include it. So it is never further than √n from 0, and a prediction sees what the update will see. What is
 * remembered of it is bounded by {@link Scales}.
 */
public final class Standardiser {
    private static final int COUNT = 0;
    private static final int MEAN = 1;
    private static final int SQUARES = 2;

    private final FeatureTable table;
    private final Features scaled = new Features();
    private final Slots slots = new Slots();

    public Standardiser(long memoryBytes) {
        table = new FeatureTable(3, memoryBytes);
    }

    public FeatureTable table() {
        return table;
    }

    /** Standardises {@code x} in place and remembers nothing. Any thread may call it. */
    public void apply(Features x) {
        standardise(x, table.find(select(x, new Features())), false);
    }

    /** Standardises {@code x} in place and counts its values. For the writer alone. */
    public void learn(Features x) {
        table.claim(select(x, scaled), slots);
        standardise(x, slots, true);
    }

    private static Features select(Features x, Features into) {
        into.clear();
        for (int i = 0; i < x.size(); i++) {
            if (Tags.form(x.tag(i)) == Tags.SCALED) {
                into.add(x.key(i), x.tag(i), x.value(i));
            }
        }
        return into;
    }

    private static void standardise(Features x, Slots slots, boolean remember) {
        int slot = 0;
        for (int i = 0; i < x.size(); i++) {
            if (Tags.form(x.tag(i)) != Tags.SCALED) {
                continue;
            }
            // The words are read in the reverse of the order in which they are written. So the count is no newer than
            // the mean and the squares are no older, and both errors can only move the result towards 0.
            Slot state = slots.of(slot);
            double n = state.get(COUNT) + 1;
            VarHandle.loadLoadFence();
            double oldMean = state.get(MEAN);
            VarHandle.loadLoadFence();
            double step = x.value(i) - oldMean;
            double oldSquares = state.get(SQUARES);
            double deviation = x.value(i) - (oldMean + step / n);
            double squares = oldSquares + step * deviation;
            x.setValue(i, squares / n > 0 ? deviation / Math.sqrt(squares / n) : 0);
            if (remember) {
                double kept = Scales.cut(step, oldSquares, n);
                state.set(SQUARES, oldSquares + kept * (kept - kept / n));
                VarHandle.storeStoreFence();
                state.set(MEAN, oldMean + kept / n);
                VarHandle.storeStoreFence();
                state.set(COUNT, n);
            }
            slot++;
        }
    }
}
