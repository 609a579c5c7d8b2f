package dev.regretless.service.view;

import dev.regretless.learn.Interactions;
import dev.regretless.model.NamedInteractions;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The JSON form of {@link Interactions}, which describes the members, with the fields by name. */
public record InteractionsView(List<Cross> crosses, Factors factors, Recency recency) {
    /** A pair of fields whose values are learned together. */
    public record Cross(List<String> fields, long foundAt, double gain) {}

    /** The latent factors. */
    public record Factors(boolean active, int rank, long features, List<String> fields, double gain) {}

    /** How lately and how often values were seen. Each of its tracks has one field or two. */
    public record Recency(boolean active, List<Cross> tracks, long histories, double gain) {}

    static @Nullable InteractionsView of(@Nullable NamedInteractions named) {
        if (named == null) {
            return null;
        }
        Interactions.Factors factors = named.found().factors();
        Interactions.Recency recency = named.found().recency();
        return new InteractionsView(
                withNames(named.found().crosses(), named),
                new Factors(
                        factors.active(),
                        factors.rank(),
                        factors.features(),
                        factors.fields().stream().map(named::name).toList(),
                        factors.gain()),
                new Recency(
                        !recency.tracks().isEmpty(),
                        withNames(recency.tracks(), named),
                        recency.histories(),
                        recency.gain()));
    }

    private static List<Cross> withNames(List<Interactions.Cross> pairs, NamedInteractions named) {
        return pairs.stream()
                .map(pair -> new Cross(
                        IntStream.of(pair.firstField(), pair.secondField())
                                .distinct()
                                .mapToObj(named::name)
                                .toList(),
                        pair.foundAt(),
                        pair.gain()))
                .toList();
    }
}
