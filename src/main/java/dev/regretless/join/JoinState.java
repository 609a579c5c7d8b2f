package dev.regretless.join;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;

/** The parts of a {@link ClickJoin}, which its matcher and its release share. */
final class JoinState {
    final Impressions impressions = new Impressions();
    final PendingRows rows = new PendingRows(impressions);
    final ClickGuard guard = new ClickGuard(impressions);
    final EarlyClicks earlyClicks = new EarlyClicks();
    final LabelGuard labels = new LabelGuard();
    final ClickFlow flow = new ClickFlow();
    final ClickWatermark watermark = new ClickWatermark();
    final IdSample sample = new IdSample();
    final LateClicks lateClicks = new LateClicks();
    JoinSettings settings;

    /** The oldest pending impression. */
    long head;

    long dropped;

    JoinState(JoinSettings settings) {
        this.settings = settings;
    }

    /** The recent click rate of impressions, or failing that of labelled examples, or 0. */
    double rate() {
        double own = guard.baseline().rate();
        return own > 0 ? own : labels.baseline().rate();
    }

    ImpressionAges ages(long now) {
        return new ImpressionAges(watermark, lateClicks, settings, now);
    }

    void write(StateSink out) {
        impressions.write(out);
        guard.write(out);
        earlyClicks.write(out);
        labels.write(out);
        flow.write(out);
        watermark.write(out);
        sample.write(out);
        lateClicks.write(out);
        out.putLong(head);
        out.putLong(dropped);
    }

    void read(StateReader in) throws IOException {
        impressions.read(in);
        guard.read(in);
        earlyClicks.read(in);
        labels.read(in);
        flow.read(in);
        watermark.read(in);
        sample.read(in);
        lateClicks.read(in);
        head = in.getTotal();
        dropped = in.getTotal();
        long decided = guard.decided().end();
        StateReader.require(
                impressions.first() <= head && head <= decided && decided <= impressions.end(),
                "its pending impressions do not add up");
    }
}
