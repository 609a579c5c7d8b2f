package dev.regretless.source;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/**
 * How far a model has taken its parent's clicked impressions.
 *
 * @param parent the incarnation of the parent that they came from, or 0 before any has
 * @param next the number of the next one
 * @param missed how many the parent had dropped before this model could take them
 */
public record ParentPosition(long parent, long next, long missed) {
    public static final ParentPosition START = new ParentPosition(0, 0, 0);

    /** Returns the position after a step with so many rows, and refuses a step that does not begin here. */
    public ParentPosition after(SourceStep.FromParent step, int rows) {
        if (step.from() != next) {
            throw new Refusal(Reason.CONFLICT, "these rows of the parent have been taken already");
        }
        return new ParentPosition(
                step.source(), step.first() + rows, missed + (step.source() == parent ? step.first() - next : 0));
    }

    public void write(StateSink out) {
        // An incarnation is random, so two runs of the same events differ in it.
        out.putTime(parent);
        out.putLong(next);
        out.putLong(missed);
    }

    public static ParentPosition read(StateReader in) throws IOException {
        return new ParentPosition(in.getLong(), in.getTotal(), in.getTotal());
    }
}
