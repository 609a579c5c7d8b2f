package dev.regretless.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.regretless.join.Delivered.Way;
import dev.regretless.join.Scenario.Kind;
import dev.regretless.join.Scenario.Times;
import dev.regretless.join.Scenario.Upset;
import dev.regretless.measure.Tally;
import dev.regretless.model.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults that once biased a model in silence, or had good data dropped. The learner is the default one. */
@Tag("slow")
class KnownFaultsTest {

    private static final double RATE = 0.1;
    private static final int ALL = Scenario.ALL;

    private static Scenario scenario(double windows, double lateShare, Times times, Upset... upsets) {
        return new Scenario(1, windows, RATE, 100, lateShare, times, List.of(upsets));
    }

    private static Delivered deliver(Way way, Scenario scenario, List<Reports.Report> reports) throws IOException {
        return new Delivered(way, ",'memory':'2MiB'")
                .send(reports, 0, scenario.momentOf(scenario.windows()))
                .settle();
    }

    private static Delivered deliver(Way way, Scenario scenario) throws IOException {
        return deliver(way, scenario, Reports.of(scenario));
    }

    private static void assertEverySiteIsRight(Delivered model, Scenario scenario) {
        for (int site = 0; site < Scenario.NEW_SITE; site++) {
            assertThat(model.served(site))
                    .isCloseTo(scenario.rateOf(site, scenario.windows() - 1), withinPercentage(20));
        }
    }

    private static List<FeedFault> faults(Delivered model) {
        return model.join().feeds().faults();
    }

    @ParameterizedTest
    @CsvSource({"BACKLOG, 0.9", "TOPICS, 0.9", "BACKLOG, 0.5", "TOPICS, 0.5"})
    void aLossAtTheEndOfABacklogIsHeld(Way way, double lost) throws IOException {
        Scenario scenario = scenario(160, 0, Times.BOTH, new Upset(Kind.CLICKS_LOST, ALL, 150, 160, lost));
        Delivered model = deliver(way, scenario);

        assertThat(faults(model)).contains(FeedFault.CLICKS_SHORT);
        assertEverySiteIsRight(model, scenario);
    }

    @ParameterizedTest
    @EnumSource(names = {"BOTH", "NONE"})
    void cheapNewInventoryIsLearnedAtOnceWithNoAlarm(Times times) throws IOException {
        Scenario scenario = scenario(40, 0, times, new Upset(Kind.NEW_SITE, ALL, 20, 40, 1 / 15.0));
        Delivered model = deliver(Way.LIVE, scenario);

        assertThat(model.hasShown(FeedFault.values())).isFalse();
        assertThat(model.join().withheld()).isZero();
        assertThat(model.served(Scenario.NEW_SITE)).isCloseTo(RATE / 15, withinPercentage(35));
    }

    @Test
    void oneImpressionDatedTodayChangesNeitherTheCorrectionNorTheGuard() throws IOException {
        Scenario scenario = scenario(90, 0.4, Times.BOTH, new Upset(Kind.CLICKS_LOST, ALL, 70, 90, 1));
        var reports = new ArrayList<>(Reports.of(scenario));
        reports.add(500, new Reports.Report(false, 1, 0, 6400, reports.get(500).delivered()));
        Delivered model = deliver(Way.BACKLOG, scenario, reports);

        assertThat(model.join().feeds().lateShare()).isCloseTo(0.4, within(0.04));
        assertThat(faults(model)).contains(FeedFault.CLICKS_STOPPED);
        assertEverySiteIsRight(model, scenario);
    }

    @ParameterizedTest
    @EnumSource
    void aPauseOfOverADayIsNoTimeSpentInAFault(Way way) throws IOException {
        Scenario scenario = scenario(
                45,
                0,
                Times.BOTH,
                new Upset(Kind.PAUSE, ALL, 30, 30, 2250),
                new Upset(Kind.CLICKS_LOST, ALL, 30, 45, 0.9));
        Delivered model = deliver(way, scenario);

        assertThat(faults(model)).contains(FeedFault.CLICKS_SHORT);
        assertEverySiteIsRight(model, scenario);
    }

    static Stream<Event> waysToAccept() {
        return Stream.of(new Event.AcceptFeeds(), new Event.Reconfigure(Map.of("clickWindow", "30s")));
    }

    @ParameterizedTest
    @MethodSource("waysToAccept")
    void noClickAtAllIsNotHealthyAfterAnAccept(Event accept) throws IOException {
        Scenario scenario = scenario(60, 0, Times.NONE, new Upset(Kind.CLICKS_LOST, ALL, 30, 60, 1));
        List<Reports.Report> reports = Reports.of(scenario);
        Delivered model = new Delivered(Way.LIVE, ",'memory':'2MiB'").send(reports, 0, 34);
        model.apply(accept);
        model.send(reports, 34, 60);

        assertThat(model.looks)
                .filteredOn(look -> look.at() > 34.6)
                .allMatch(look -> look.faults().contains(FeedFault.CLICKS_STOPPED));
        // Only an operator's word teaches the four windows that were held.
        assertThat(model.logged.model().status().tally().exampleCount())
                .isLessThan(accept instanceof Event.AcceptFeeds ? 34_200 : 30_200);
    }

    @ParameterizedTest
    @CsvSource({
        "LIVE, IMPRESSION_CLOCK, -6",
        "BACKLOG, IMPRESSION_CLOCK, -6",
        "BACKLOG, IMPRESSION_CLOCK, 6",
        "BACKLOG, CLICK_CLOCK, 6",
        "BACKLOG, CLICK_CLOCK, -6"
    })
    void oneSendersWrongClockChangesNoPrice(Way way, Kind kind, double windows) throws IOException {
        var scenario = new Scenario(1, 30, RATE, 400, 0, Times.BOTH, List.of(new Upset(kind, 1, 10, 30, windows)));
        Delivered model = deliver(way, scenario);

        assertThat(model.join().withheld()).isZero();
        assertThat(model.join().feeds().lateShare()).isLessThan(0.02);
        assertEverySiteIsRight(model, scenario);
    }

    @Test
    void impressionsThatAreSentAgainAfterTheirWindowChangeNothing() throws IOException {
        Scenario scenario = scenario(30, 0.4, Times.BOTH);
        List<Reports.Report> once = Reports.of(scenario);
        List<Reports.Report> twice = Stream.concat(
                        once.stream(),
                        once.stream()
                                .filter(it -> !it.click())
                                .map(it -> new Reports.Report(
                                        false, it.id(), it.site(), it.dated(), it.delivered() + 1.2)))
                .sorted(Comparator.comparingDouble(Reports.Report::delivered))
                .toList();

        assertThat(deliver(Way.LIVE, scenario, twice).last().served())
                .containsExactly(deliver(Way.LIVE, scenario, once).last().served());
    }

    @ParameterizedTest
    @EnumSource(names = {"BOTH", "NONE"})
    void idsThatStartAgainShowAndTheirClicksAreNotTakenForLateOnes(Times times) throws IOException {
        Scenario scenario = scenario(
                58, 0, times, new Upset(Kind.IDS_RESTART, 0, 30, 58, 0), new Upset(Kind.IDS_RESTART, 1, 30, 58, 0));
        Delivered model = deliver(Way.LIVE, scenario);

        assertThat(faults(model)).containsExactly(FeedFault.IDS_REPEATED);
        assertThat((double) model.join().repeats()).isCloseTo(14_000, withinPercentage(2));
        assertThat(model.join().feeds().correction()).isLessThan(1.02);
        assertEverySiteIsRight(model, scenario);
    }

    @Test
    void lateClicksThatCountBecauseImpressionsLagAreNotCorrectedForAsWell() throws IOException {
        Scenario scenario = scenario(70, 0.4, Times.CLICKS, new Upset(Kind.IMPRESSIONS_LATE, ALL, 30, 70, 3));

        assertEverySiteIsRight(deliver(Way.LIVE, scenario), scenario);
    }

    @Test
    void clicksThatStallFromBirthShowAndAreWaitedFor() throws IOException {
        Scenario scenario = scenario(30, 0, Times.NONE, new Upset(Kind.CLICKS_STALLED, ALL, 0, 12, 0));
        Delivered model = deliver(Way.LIVE, scenario);

        assertThat(model.looks)
                .filteredOn(look -> look.at() > 2 && look.at() < 12)
                .allMatch(look -> look.faults().contains(FeedFault.JOINS_SHORT));
        Tally learned = model.logged.model().status().tally();
        assertThat((double) learned.clickCount() / learned.exampleCount()).isCloseTo(RATE, withinPercentage(5));
        assertEverySiteIsRight(model, scenario);
    }

    @Test
    void oneSendersStallShowsUntilThePricesAreBack() throws IOException {
        var scenario =
                new Scenario(1, 60, RATE, 800, 0, Times.NONE, List.of(new Upset(Kind.CLICKS_LOST, 2, 20, 35, 1)));
        Delivered model = deliver(Way.LIVE, scenario);

        assertThat(model.looks)
                .filteredOn(look -> look.at() > 22 && look.at() < 36)
                .allMatch(look -> look.faults().contains(FeedFault.CLICKS_SHORT));
        assertThat(faults(model)).isEmpty();
        assertEverySiteIsRight(model, scenario);
    }

    @Test
    void aRealFallOfMostOfTheTrafficIsLearnedAndShows() throws IOException {
        Scenario scenario =
                scenario(50, 0, Times.BOTH, new Upset(Kind.VOLUME, 3, 0, 50, 5), new Upset(Kind.RATE, 3, 20, 50, 0.1));
        Delivered model = deliver(Way.LIVE, scenario);

        assertThat(model.join().withheld()).isZero();
        assertThat(faults(model)).containsExactly(FeedFault.CLICKS_SHORT);
        assertEverySiteIsRight(model, scenario);
    }

    @Test
    void aTotalOutageOfThinTrafficIsDroppedToo() throws IOException {
        var scenario =
                new Scenario(1, 300, RATE, 2, 0, Times.NONE, List.of(new Upset(Kind.CLICKS_LOST, ALL, 200, 300, 1)));

        assertThat(deliver(Way.LIVE, scenario).join().withheld()).isGreaterThan(80 * 20);
    }

    @Test
    void anAcceptLetsAHeldBacklogGoAtOnce() throws IOException {
        Delivered model = deliver(Way.BACKLOG, scenario(24, 0, Times.BOTH, new Upset(Kind.RATE, ALL, 20, 24, 0.2)));
        assertThat(model.join().pending()).isGreaterThan(4000);
        model.apply(new Event.AcceptFeeds());

        assertThat(model.settle().join().pending()).isLessThan(1300);
    }
}
