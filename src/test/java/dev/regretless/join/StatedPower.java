package dev.regretless.join;

import java.util.List;

/** What docs/feeds.md says that the guard cannot tell, worked out from a scenario alone. */
final class StatedPower {

    private StatedPower() {}

    /** Whether a fault costs clicks, but too few of them, or too early, for the guard to be sure to see it.  */
    static boolean mayMiss(Scenario scenario) {
        return isAmbiguous(scenario)
                || lagPassesForDelay(scenario)
                || scenario.upsets().stream().anyMatch(upset -> {
                    double lost = lostShare(scenario, upset);
                    return lost > 0 && !isSeen(scenario, upset, lost);
                });
    }

    /**
     * Whether chance decides if the guard raises an alarm: for a small loss, a wrong clock, or a real fall of one site.
     */
    static boolean isAtTheEdge(Scenario scenario) {
        return mayMiss(scenario)
                || scenario.wrongClocks() > 0
                || scenario.upsets().stream().anyMatch(it -> it.kind() == Scenario.Kind.RATE && it.size() < 1);
    }

    /** Whether all the times of one feed are ahead of the other's. Only a live run can tell which are right. */
    static boolean needsThePresent(Scenario scenario) {
        return isAmbiguous(scenario)
                || scenario.upsets().stream()
                        .anyMatch(it -> it.site() == Scenario.ALL
                                && it.size() > 0
                                && (it.kind() == Scenario.Kind.CLICK_CLOCK
                                        || it.kind() == Scenario.Kind.IMPRESSION_CLOCK));
    }

    /** Whether conversions with no times are delivered late, which nothing tells from their being slow. */
    private static boolean lagPassesForDelay(Scenario scenario) {
        return scenario.conversions() && scenario.times() != Scenario.Times.BOTH && scenario.delay() > 0;
    }

    /** Whether two clocks are wrong, or an id is used again whose first impression was lost and whose click was not. */
    private static boolean isAmbiguous(Scenario scenario) {
        List<Scenario.Kind> kinds =
                scenario.upsets().stream().map(Scenario.Upset::kind).toList();
        return scenario.wrongClocks() > 1
                || kinds.containsAll(List.of(Scenario.Kind.IMPRESSIONS_LOST, Scenario.Kind.IDS_RESTART));
    }

    /** The share of its senders' clicks that a fault keeps from coming within their window. */
    private static double lostShare(Scenario scenario, Scenario.Upset upset) {
        return switch (upset.kind()) {
            case CLICKS_LOST -> upset.size();
            case CLICKS_STALLED, CLICKS_LATE -> 1;
            case CLICKS_JUMBLED, CLICKS_BATCHED -> Math.max(0, 1 - 0.9 / upset.size());
            default -> 0;
        };
    }

    private static boolean isSeen(Scenario scenario, Scenario.Upset upset, double lost) {
        double past = 0;
        double usual = 0;
        double left = 0;
        double length = Math.min(5, upset.until() - upset.from());
        for (int site = 0; site < Scenario.NEW_SITE; site++) {
            past += scenario.clicksOf(site, upset.from() - 1);
            for (double at = upset.from() + length / 20; at < upset.from() + length; at += length / 10) {
                double inWindow = scenario.volumeOf(site, at) * (1 - scenario.lateShare()) * length / 10;
                double rate = scenario.rateOf(site, at);
                usual += inWindow * Math.min(rate, scenario.rateOf(site, -1));
                left += inWindow * rate * (upset.touches(site, at) ? 1 - lost : 1);
            }
        }
        double missing = 1 - left / usual;
        return (missing > 0.999
                        && usual * (1 - 1 / length) >= 50
                        && (past >= 100 || (upset.from() == 0 && scenario.lateShare() == 0)))
                || (past >= 200 && missing >= 0.5 && usual >= 300 && length >= 2)
                || (past >= 1000 && missing >= 0.3 && usual >= 2000 && length >= 3);
    }
}
