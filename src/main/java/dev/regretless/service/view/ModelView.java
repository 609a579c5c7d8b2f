package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.regretless.engine.LiveModel;
import dev.regretless.engine.ModelFault;
import dev.regretless.input.Options;
import dev.regretless.join.FeedFault;
import dev.regretless.model.Model;
import dev.regretless.model.ModelStatus;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model that is serving.
 *
 * @param id tells it from any earlier model of the same name
 * @param status {@code learning}, {@code frozen}, or the first fault of the model, of its sources or of its feeds
 * @param reason what the status means, unless that is {@code learning}
 * @param stalenessSeconds the time since this pod was last known to be current, if that is long
 * @param summary its members appear directly in this object
 */
public record ModelView(
        String name,
        String id,
        long version,
        String status,
        @Nullable String reason,
        Map<String, Object> settings,
        @JsonUnwrapped SummaryView summary,
        @Nullable PeriodView recent,
        boolean frozen,
        boolean warm,
        long memoryBytes,
        long evictions,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double stalenessSeconds,
        JoinView join,
        FeedsView feeds,
        List<SourceView> sources,
        List<ChallengerView> challengers,
        List<ArmView> arms)
        implements ListedModel {
    private static final Duration STALE = Duration.ofSeconds(10);
    private static final Condition FROZEN =
            new Condition("frozen", "it has been frozen, and scores examples without learning them");

    private record Condition(String status, @Nullable String reason) {}

    public static ModelView of(LiveModel live) {
        Model model = live.model();
        ModelStatus status = model.status();
        FeedsView feeds = FeedsView.of(status.join());
        List<SourceView> sources = SourceView.allOf(live);
        Condition condition = conditionOf(live.faults(), status, sources, feeds);
        Duration staleness = live.health().staleness();
        return new ModelView(
                live.name(),
                HexFormat.of().toHexDigits(live.entry().incarnation()),
                status.version(),
                condition.status,
                condition.reason,
                status.settings().document(),
                SummaryView.of(model, live.regret().latest()),
                live.monitor().recent().map(PeriodView::of).orElse(null),
                status.frozen(),
                status.warm(),
                live.memoryBytes(),
                status.evictions(),
                staleness.compareTo(STALE) > 0 ? (double) staleness.toSeconds() : null,
                JoinView.of(status),
                feeds,
                sources,
                status.challengers().stream().map(ChallengerView::of).toList(),
                status.arms().stream().map(ArmView::of).toList());
    }

    /** Refused requests and a wrong split come last, since another fault is often their cause. */
    private static Condition conditionOf(
            Map<ModelFault, String> faults, ModelStatus status, List<SourceView> sources, FeedsView feeds) {
        Function<ModelFault, Stream<Condition>> own = fault ->
                Stream.ofNullable(faults.get(fault)).map(reason -> new Condition(Options.spelling(fault), reason));
        return Stream.of(
                        Stream.of(ModelFault.HALTED, ModelFault.STORAGE_FAILING).flatMap(own),
                        Stream.of(FROZEN).filter(frozen -> status.frozen()),
                        sources.stream()
                                .filter(source -> source.reason() != null)
                                .map(source -> new Condition("source-" + source.status(), source.reason())),
                        status.join().feeds().faults().stream()
                                .filter(fault -> fault != FeedFault.LABELS_SHORT)
                                .map(fault -> new Condition(Options.spelling(fault), explain(fault, status, feeds))),
                        own.apply(ModelFault.REQUESTS_REFUSED),
                        status.arms().stream()
                                .flatMap(arm -> Stream.ofNullable(arm.splitFault()))
                                .map(reason -> new Condition("split-mismatch", reason)))
                .flatMap(conditions -> conditions)
                .findFirst()
                .orElse(new Condition("learning", null));
    }

    private static String explain(FeedFault fault, ModelStatus status, FeedsView feeds) {
        return switch (fault) {
            case CLICKS_STOPPED ->
                "no click has come where about " + Math.round(status.join().missingClicks())
                        + " were expected, so impressions are not being learned until clicks resume";
            case CLICKS_SHORT, LABELS_SHORT ->
                (feeds.missingClicks() > 1
                                ? "about " + feeds.missingClicks()
                                        + " expected clicks have not come, so impressions are held for"
                                        + " maxClickWait, and then dropped if all the traffic lacks them."
                                : "clicks have fallen, and probabilities may be too low.")
                        + " If the fall is real, POST /feeds/accept."
                        + " If it ends a burst, undo the burst: see GET /history";
            case CLICKS_BEHIND ->
                "clicks are coming late (lag " + Math.round(feeds.clickLagSeconds())
                        + " s). Impressions wait for them up to maxClickWait, and later ones are missed."
                        + " If the feed is prompt, check clickWindow and the senders' clocks";
            case IMPRESSIONS_BEHIND -> "far more clicks than usual find no impression: those are late or lost";
            case IDS_REPEATED ->
                "many impressions have the id of an earlier, different one, and are not learned."
                        + " Check that no sender starts its ids again";
            case JOINS_SHORT ->
                "hardly any click has joined an impression (" + status.join().joined() + " joined, "
                        + status.join().late() + " late, " + status.join().orphans()
                        + " with no impression), so probabilities may be far too low."
                        + " Check that clicks are sent, that both feeds have the same ids, and that their clocks agree";
        };
    }
}
