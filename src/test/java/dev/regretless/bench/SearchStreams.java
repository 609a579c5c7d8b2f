package dev.regretless.bench;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.InputLimits;
import dev.regretless.feature.Tags;
import dev.regretless.support.HashedLog;
import dev.regretless.support.PageLog;
import dev.regretless.support.Rows;
import dev.regretless.support.SimulatedLog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The streams that {@link ConstantSearch} runs on. Its simulated ones have seed 1, which no test or figure uses. */
final class SearchStreams {
    private static final List<String> PUBLIC =
            List.of("kuairand", "criteo-10k", "avazu-10k", "criteo-45k", "ipinyou", "talkingdata");

    private SearchStreams() {}

    /** The public logs, and simulated changes and pages, which those do not have. */
    static List<HashedLog> linear() {
        Stream<HashedLog> changing = Stream.of(SimulatedLog.Kind.SHIFT, SimulatedLog.Kind.JUMPS, SimulatedLog.Kind.WALK)
                .map(SearchStreams::simulated);
        Stream<HashedLog> pages = Stream.of(PageLog.Kind.CHOICE, PageLog.Kind.MOOD)
                .map(kind -> HashedLog.of(kind.name().toLowerCase(Locale.ROOT), PageLog.csv(kind, 1)));
        return Stream.of(PUBLIC.stream().map(HashedLog::ofPublic), changing, pages)
                .flatMap(logs -> logs)
                .toList();
    }

    /** One simulated log, and three whose interactions are real: who meets what in a public log. */
    static List<HashedLog> withInteractions() {
        return List.of(
                simulated(SimulatedLog.Kind.TASTE),
                withSampledNegatives(
                        "kuairand",
                        List.of("user_id", "tab", "user_active_degree", "onehot_feat0", "onehot_feat1"),
                        List.of("video_id", "author_id", "tag")),
                withSampledNegatives("talkingdata", List.of("ip", "device", "os"), List.of("app", "channel")),
                withSampledNegatives(
                        "criteo-10k",
                        List.of("C1", "C2", "C5", "C6", "C8"),
                        List.of("C7", "C11", "C14", "C15", "C17")));
    }

    private static HashedLog simulated(SimulatedLog.Kind kind) {
        return HashedLog.of(
                kind.name().toLowerCase(Locale.ROOT), SimulatedLog.full(kind, 1).csv());
    }

    /**
     * Takes each row as a click, and adds a non-click that has the item's fields of another row, as recommenders do.
     */
    private static HashedLog withSampledNegatives(String name, List<String> userFields, List<String> itemFields) {
        List<Features> users = new ArrayList<>();
        List<Features> items = new ArrayList<>();
        var hasher = new FeatureHasher(Rows.settings("{}").features(), InputLimits.DEFAULT);
        HashedLog.ofPublic(name).rows().forEach(new Example(), row -> {
            users.add(select(row.features(), userFields, hasher));
            items.add(select(row.features(), itemFields, hasher));
        });
        var random = new Random(1);
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, 2 * users.size()).boxed().toList());
        Collections.shuffle(order, random);
        var rows = new ExampleBatch();
        var row = new Example();
        for (int t : order) {
            row.features().set(users.get(t / 2));
            row.features().addAll(items.get(t % 2 == 0 ? t / 2 : random.nextInt(items.size())));
            hasher.finish(row.features(), false);
            row.setLabel(t % 2 == 0);
            rows.add(row);
        }
        return new HashedLog(name, rows);
    }

    private static Features select(Features x, List<String> fields, FeatureHasher hasher) {
        var selected = new Features();
        for (String name : fields) {
            int field = Tags.of(hasher.field(name).hash(), 0);
            IntStream.range(0, x.size())
                    .filter(i -> Tags.field(x.tag(i)) == field)
                    .forEach(i -> selected.add(x.key(i), x.tag(i), x.value(i)));
        }
        return selected.copy();
    }
}
