package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Hashes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Four properties of the join, over scenarios that a seed draws. A failure names its seed. */
@Tag("slow")
class JoinPropertiesTest {

    /** Late clicks are then learned from a thinned sample of the rows. */
    private static final String TIGHT = ",'memory':'1MiB'";

    /** With room to follow every row, since any one more would have a thinned sample drawn differently. */
    private static final String ROOMY = ",'memory':'64MiB'";

    /** Seeds that once failed. */
    private static final long[] FOUND = {
        235, 430, 443, 464, 798, 1044, 1291, 1436, 1857, 1973, 2357, 2966, 3042, 3334, 3368, 3500, 3719, 3846, 3960,
        4514, 4662, 8562, 10090, 10384, 11470, 11479, 12177, 12582, 13521, 13547, 14400, 14872, 15180, 15259, 16494,
        16667, 18642
    };

    @Test
    void theyHoldOnTwoHundredSeeds() {
        assertHold(LongStream.concat(LongStream.range(0, 200), LongStream.of(FOUND))
                .mapToObj(Scenario::draw));
    }

    @Test
    void theyHoldForConversions() {
        assertHold(LongStream.range(0, 100).mapToObj(seed -> Scenario.draw(seed).ofConversions()));
    }

    @Test
    @Tag("long")
    void theyHoldOnTwentyThousandSeeds() {
        assertHold(LongStream.range(Long.getLong("regretless.from", 0), Long.getLong("regretless.until", 20_000))
                .mapToObj(Scenario::draw));
    }

    private static void assertHold(Stream<Scenario> scenarios) {
        List<String> failures = scenarios
                .parallel()
                .flatMap(scenario -> breach(scenario).map(it -> it + " in " + scenario + "\n").stream())
                .toList();
        assertThat(failures).isEmpty();
    }

    private static Optional<String> breach(Scenario scenario) {
        try {
            List<Reports.Report> reports = Reports.of(scenario);
            Delivered live = deliver(Delivered.Way.LIVE, scenario, reports);
            if (scenario.equals(scenario.clean())) {
                assertThat(live.join().withheld()).as("dropped").isZero();
            } else if (!StatedPower.mayMiss(scenario)) {
                assertUnbiasedOrShown(scenario, live);
            }
            if (scenario.times() == Scenario.Times.BOTH && scenario.delay() == 0) {
                Delivered.Way way = scenario.seed() % 2 == 0 || scenario.wrongClocks() > 0 || scenario.conversions()
                        ? Delivered.Way.BACKLOG
                        : Delivered.Way.TOPICS;
                Delivered backlog = deliver(way, scenario, reports).settle();
                live.settle();
                if (!StatedPower.needsThePresent(scenario)) {
                    assertSameAsABacklog(scenario, live, backlog);
                }
                assertOddEventIsHarmless(scenario, reports, scenario.seed() % 3 == 0 ? live : backlog);
            }
            return Optional.empty();
        } catch (AssertionError | IOException e) {
            return Optional.of(e.getMessage());
        }
    }

    private static Delivered deliver(Delivered.Way way, Scenario scenario, List<Reports.Report> reports)
            throws IOException {
        return deliver(way, scenario, reports, scenario.conversions() ? ROOMY : TIGHT);
    }

    private static Delivered deliver(Delivered.Way way, Scenario scenario, List<Reports.Report> reports, String memory)
            throws IOException {
        String settings = ",'learner':{'type':'ftrl'},'priorRate':" + scenario.rate() + memory;
        return new Delivered(way, settings + (scenario.conversions() ? ConversionMarket.CHILD : ""))
                .send(reports, 0, scenario.momentOf(scenario.windows()));
    }

    /**
     * A model that has had to wait, or to drop, knows less than its twin. So it may serve what the twin did as many
     * windows earlier, or anything between that and the truth.
     */
    private static void assertUnbiasedOrShown(Scenario scenario, Delivered live) throws IOException {
        Delivered twin = deliver(Delivered.Way.LIVE, scenario, Reports.of(scenario.clean()));
        double behind = 2 + scenario.delay() + scenario.gap();
        for (Delivered.Look look : live.looks) {
            behind += look.faults().isEmpty() ? 0 : 1.0 / Reports.STEPS;
            double at = scenario.pointOf(look.at());
            for (int site = 0; site < Scenario.SITES && look.faults().isEmpty() && at > behind + 3; site++) {
                double clicks = scenario.clicksOf(site, at - behind);
                if (scenario.volumeOf(site, at) >= 0.2 * scenario.clicks() / scenario.rate() && clicks >= 30) {
                    DoubleSummaryStatistics range = twin.servedBetween(site, scenario.momentOf(at - behind), look.at());
                    range.accept(scenario.rateOf(site, at));
                    double slack = 1.15 + 2 / Math.sqrt(Math.min(clicks, 400));
                    assertThat(look.served()[site])
                            .as("site %d at %.2f", site, at)
                            .isBetween(range.getMin() / slack, range.getMax() * slack);
                }
            }
        }
    }

    /** Runs are cut a little differently, so a fault may begin and end a fraction of a window apart. */
    private static void assertSameAsABacklog(Scenario scenario, Delivered live, Delivered backlog) {
        double clicks = (double) live.join().joined();
        assertThat((double) backlog.join().joined())
                .as("clicks that count")
                .isCloseTo(clicks, within(0.01 * clicks + 5 + blur(scenario) * scenario.clicks()));
        if (!StatedPower.isAtTheEdge(scenario)) {
            assertThat(backlog.hasShown(FeedFault.CLICKS_SHORT, FeedFault.CLICKS_STOPPED))
                    .as("alarm")
                    .isEqualTo(live.hasShown(FeedFault.CLICKS_SHORT, FeedFault.CLICKS_STOPPED));
            assertThat((double) backlog.join().withheld())
                    .as("dropped from the backlog")
                    .isCloseTo((double) live.join().withheld(), within(2 * scenario.clicks() / scenario.rate()));
        }
    }

    /** One impression, with or without a click, is dated days off. Or one click is. */
    private static void assertOddEventIsHarmless(Scenario scenario, List<Reports.Report> reports, Delivered given)
            throws IOException {
        var random = new SplittableRandom(Hashes.pair(scenario.seed(), 3));
        int at = random.nextInt(reports.size() / 2);
        double moment = reports.get(at).delivered();
        double odd = moment + (random.nextBoolean() ? 1 : -1) * Math.pow(5000, random.nextDouble());
        int form = random.nextInt(3);
        // Later stages end a run at a time, and any one more row moves the runs. So there the twin has the row too.
        boolean staged = given.join().followed() > 0 && !scenario.conversions();
        String memory = staged || scenario.conversions() ? ROOMY : TIGHT;
        Delivered usual = staged
                ? deliver(given.way, scenario, with(reports, at, moment, form > 0 ? moment : null), memory)
                        .settle()
                : given;
        List<Reports.Report> changed = with(reports, at, form == 2 ? moment : odd, form > 0 ? odd : null);
        Delivered other = deliver(usual.way, scenario, changed, memory).settle();

        assertThat(other.join().joined())
                .as("clicks beside an odd event")
                .isCloseTo(usual.join().joined(), within(3 + Math.round(blur(scenario) * scenario.clicks())));
        if (StatedPower.isAtTheEdge(scenario)) {
            // At the edge of the guard's power, any one row may tip the verdict.
            return;
        }
        // Where a fault began and ended is itself an estimate, which one row may move.
        boolean dropped = usual.join().withheld() > 0;
        double window = scenario.clicks() / scenario.rate();
        assertThat((double) other.join().withheld())
                .as("dropped beside an odd event")
                .isCloseTo((double) usual.join().withheld(), within(dropped ? 2 * window : 0));
        assertThat(other.last().served())
                .as("served beside an odd event")
                .containsExactly(usual.last().served(), within((dropped ? 0.15 : 0.02) * scenario.rate()));
        if (!dropped) {
            assertThat((double) other.join().pending())
                    .as("pending beside an odd event")
                    .isCloseTo((double) usual.join().pending(), within(0.25 * window));
        }
    }

    /** Adds an impression with a time of its own, and its click unless that time is null. */
    private static List<Reports.Report> with(List<Reports.Report> reports, int at, double shown, Double clicked) {
        double moment = reports.get(at).delivered();
        var all = new ArrayList<>(reports);
        if (clicked != null) {
            all.add(at, new Reports.Report(true, 1, 0, clicked, moment));
        }
        all.add(at, new Reports.Report(false, 1, 0, shown, moment));
        return all;
    }

    /**
     * The stream's clock takes up to a window to follow a step in the senders' clocks, and as long for the step back.
     */
    private static double blur(Scenario scenario) {
        return 2.0 * scenario.wrongClocks();
    }
}
