package dev.regretless.predict;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the logits that were not a number. No valid input leads to one, so each means a damaged snapshot or a fault in
 * a learner. A bid must get a number all the same, and gets even odds. Any thread may call any method.
 */
public final class UndefinedLogits {
    private static final System.Logger LOG = System.getLogger(UndefinedLogits.class.getName());

    private final String model;
    private final AtomicLong count = new AtomicLong();

    /** {@code model} names it in the log. */
    public UndefinedLogits(String model) {
        this.model = model;
    }

    /** The logit itself, or 0 if it is not a number. The first such logit is logged. */
    public double replace(double logit) {
        if (!Double.isNaN(logit)) {
            return logit;
        }
        if (count.getAndIncrement() == 0) {
            LOG.log(
                    System.Logger.Level.ERROR,
                    "Model " + model
                            + " gave a logit that is not a number, and 0.5 stood in for the probability. Its state"
                            + " is unsound: roll it back to a snapshot. Further cases are only counted.");
        }
        return 0;
    }

    public long count() {
        return count.get();
    }
}
