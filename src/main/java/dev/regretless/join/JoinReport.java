package dev.regretless.join;

import java.util.stream.Stream;

/**
 * Describes a join, and names the faults of its feeds.
 *
 * @param held how many impressions were past their window at the last review
 */
record JoinReport(JoinState join, long held) {
    private static final double ADVISED_SHARE = 0.99;

    /**
     * Before the feeds are known to fit, there may be this many unjoined clicks or impressions for each joined click.
     */
    private static final int MAX_UNJOINED_CLICKS = 50;

    private static final int MAX_UNCLICKED = 20_000;
    private static final int MAX_BEFORE_ANY_CLICK = 500;

    JoinStatus status(boolean backlog) {
        JoinCounts counts = join.counts;
        return new JoinStatus(
                join.impressions.end() - join.head,
                join.staged.followed().size(),
                join.earlyClicks.unsettled(),
                join.earlyClicks.waiting(),
                counts.joined,
                counts.late,
                counts.expired,
                join.earlyClicks.orphans(),
                counts.dropped + counts.replaced,
                counts.repeats,
                counts.repeatedClicks,
                counts.downsampled,
                join.missingClicks(),
                counts.delays.clone(),
                bytes(),
                counts.estimatedLate,
                backlog,
                join.guard.parts(),
                feeds());
    }

    private long bytes() {
        return join.impressions.ids().bytes()
                + join.runs.bytes()
                + join.rows.bytes()
                + join.earlyClicks.bytes()
                + join.sample.bytes()
                + join.lateClicks.bytes()
                + join.staged.bytes()
                + join.values.bytes()
                + join.clicked.bytes();
    }

    private FeedStatus feeds() {
        double correction = join.lateClicks.correction(0);
        long longer = join.lateClicks.windowFor(ADVISED_SHARE, join.settings.stages());
        return new FeedStatus(
                Stream.of(FeedFault.values()).filter(this::shows).toList(),
                held,
                join.watermark.lag(),
                join.guard.shortfall(),
                correction,
                longer > 0 ? longer : join.guard.curve().ageFor(ADVISED_SHARE * correction, join.settings.window()),
                join.settings.stages().horizon() - join.measuredDelay(),
                join.counts.futureTimes);
    }

    private boolean shows(FeedFault fault) {
        JoinCounts counts = join.counts;
        boolean fit = counts.joined >= JoinState.FIRST_CLICKS;
        return switch (fault) {
            case CLICKS_STOPPED -> join.missingClicks() > 0;
            case CLICKS_SHORT -> fit && join.guard.shortfall() > 0;
            // When traffic falls, the last clicks without times are all from slow users, and that is no lag.
            case CLICKS_BEHIND ->
                counts.missed.isHigh()
                        || (counts.tooLate.isHigh() && join.head < join.impressions.end())
                        || (held > 0 && join.watermark.isBehind() && (join.watermark.hasTimes() || join.isSilent()));
            case IMPRESSIONS_BEHIND -> join.earlyClicks.alarm() || counts.premature.isHigh();
            case JOINS_SHORT -> !fit && (join.guard.shortfall() > 0 || hardlyJoins());
            case IDS_REPEATED -> counts.reused.isHigh();
            case LABELS_SHORT -> join.labels.alarm();
        };
    }

    /** A late click hints at clocks that disagree, but a late conversion shows that the feeds fit. */
    private boolean hardlyJoins() {
        JoinCounts counts = join.counts;
        boolean conversions = join.settings.conversions();
        long joined = counts.joined + (conversions ? counts.late : 0);
        long unjoined = join.earlyClicks.orphans() + (conversions ? 0 : counts.late);
        long pastWindow = join.head + held - counts.vouchedEnd;
        return joined < JoinState.FIRST_CLICKS
                && ((pastWindow > 0 && unjoined >= MAX_UNJOINED_CLICKS * (joined + 1))
                        || pastWindow
                                >= Math.max(
                                        conversions ? MAX_UNCLICKED : MAX_BEFORE_ANY_CLICK, MAX_UNCLICKED * joined));
    }
}
