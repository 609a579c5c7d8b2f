package dev.regretless.source;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * The share of a source's latest messages that were bad, as counts that fade to stay within a hundred.
 *
 * @param tolerated whether an operator has said to go on, which holds until most are good again
 */
public record BadMessages(double messages, double bad, boolean tolerated) {
    /** Fewer messages than this are no evidence. */
    public static final int LEAST_MESSAGES = 20;

    static final BadMessages NONE = new BadMessages(0, 0, false);

    private static final double MEMORY_MESSAGES = 100;

    /** Returns the counts after some more. A message with several events counts as that many. */
    public BadMessages plus(long moreGood, long moreBad) {
        long more = moreGood + moreBad;
        double kept = Math.min(1, Math.max(0, MEMORY_MESSAGES - (double) more) / Math.max(1, messages));
        double scale = Math.min(1, MEMORY_MESSAGES / (double) more);
        double all = messages * kept + (double) more * scale;
        double allBad = bad * kept + (double) moreBad * scale;
        return new BadMessages(all, allBad, tolerated && (more == 0 || 2 * moreBad > more || 2 * allBad > all));
    }

    /** Whether reading must stop. */
    public boolean areMost() {
        return !tolerated && messages >= LEAST_MESSAGES && 2 * bad > messages;
    }

    BadMessages tolerate() {
        return new BadMessages(messages, bad, true);
    }

    void write(StateSink out) {
        out.putDouble(messages);
        out.putDouble(bad);
        out.putBoolean(tolerated);
    }

    static BadMessages read(StateReader in) throws IOException {
        return new BadMessages(in.getSum(), in.getSum(), in.getBoolean());
    }
}
