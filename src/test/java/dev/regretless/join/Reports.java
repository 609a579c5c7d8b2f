package dev.regretless.join;

import dev.regretless.feature.Hashes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** The impressions and clicks of a {@link Scenario}, as its feeds deliver them. */
final class Reports {

    /** The traffic is drawn, and delivered, in this many steps a window. */
    static final int STEPS = 20;

    private final Scenario scenario;
    private final SplittableRandom world;
    private final SplittableRandom trouble;
    private final List<Report> all = new ArrayList<>();
    private final long[] sent = new long[Scenario.SITES];
    private final long[] resent = new long[Scenario.SITES];

    /** An impression or a click. Times are in windows since the start, and {@code dated} is NaN if it gives none. */
    record Report(boolean click, long id, int site, double dated, double delivered) {}

    private Reports(Scenario scenario) {
        this.scenario = scenario;
        this.world = new SplittableRandom(Hashes.pair(scenario.seed(), 1));
        this.trouble = new SplittableRandom(Hashes.pair(scenario.seed(), 2));
    }

    /** In the order of delivery. The faults make no difference to what happens. */
    static List<Report> of(Scenario scenario) {
        var reports = new Reports(scenario);
        for (int step = 0; step < scenario.windows() * STEPS; step++) {
            double at = (double) step / STEPS;
            for (int site = 0; site < Scenario.SITES; site++) {
                double rate = scenario.rateOf(site, at);
                double moment = scenario.momentOf(at);
                for (double left = scenario.volumeOf(site, at) / STEPS - reports.world.nextDouble(); left > 0; left--) {
                    reports.show(site, at, moment + reports.world.nextDouble() / STEPS, rate);
                }
            }
        }
        reports.all.sort(Comparator.comparingDouble(Report::delivered));
        return reports.all;
    }

    private void show(int site, double at, double moment, double rate) {
        long number = sent[site]++;
        for (Scenario.Upset upset : scenario.upsets()) {
            number = upset.kind() == Scenario.Kind.IDS_RESTART && upset.touches(site, at) ? resent[site]++ : number;
        }
        long id = Hashes.pair(site + 1, number);
        send(false, id, site, at, moment);
        if (world.nextDouble() < rate) {
            double delay = world.nextDouble() < scenario.lateShare()
                    ? world.nextDouble(1, 4)
                    : Math.min(0.9, world.nextExponential() / 8);
            send(true, id, site, at + delay, moment + delay);
        }
    }

    private void send(boolean click, long id, int site, double at, double moment) {
        Scenario.Times own = click ? Scenario.Times.CLICKS : Scenario.Times.IMPRESSIONS;
        double dated = scenario.times() == Scenario.Times.BOTH || scenario.times() == own ? moment : Double.NaN;
        double lag = 0;
        int copies = 1;
        for (Scenario.Upset upset : scenario.upsets()) {
            double size = upset.size();
            if (upset.touches(site, at)) {
                switch (upset.kind()) {
                    case CLICKS_LOST -> copies *= click && trouble.nextDouble() < size ? 0 : 1;
                    case IMPRESSIONS_LOST -> copies *= !click && trouble.nextDouble() < size ? 0 : 1;
                    case CLICKS_STALLED -> lag += click ? upset.until() - at : 0;
                    case CLICKS_LATE -> lag += click ? size : 0;
                    case CLICKS_JUMBLED -> lag += click ? trouble.nextDouble(size) : 0;
                    case CLICKS_BATCHED -> lag += click ? size * Math.ceil(at / size) - at : 0;
                    case IMPRESSIONS_LATE -> lag += click ? 0 : size;
                    case CLOCK -> dated += size;
                    case IMPRESSION_CLOCK -> dated += click ? 0 : size;
                    case CLICK_CLOCK -> dated += click ? size : 0;
                    case DUPLICATES -> copies *= 2;
                    default -> {}
                }
            }
        }
        for (int copy = 0; copy < copies; copy++) {
            all.add(new Report(click, id, site, dated, moment + lag + copy * trouble.nextDouble(0.5)));
        }
    }
}
