package dev.regretless.service.view;

import dev.regretless.learn.Interactions;
import dev.regretless.model.NamedInteractions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON form of {@link Interactions}, which describes the members, with the fields by name. */
public record InteractionsView(List<Cross> crosses, Factors factors) {
    /** A pair of fields whose values are learned together. */
    public record Cross(List<String> fields, long foundAt, double gain) {}

    /** The latent factors. */
    public record Factors(boolean active, int rank, long features, List<String> fields, double gain) {}

    static @Nullable InteractionsView of(@Nullable NamedInteractions named) {
        if (named == null) {
            return null;
        }
        Interactions.Factors factors = named.found().factors();
        return new InteractionsView(
                named.found().crosses().stream()
                        .map(cross -> new Cross(
                                List.of(named.name(cross.firstField()), named.name(cross.secondField())),
                                cross.foundAt(),
                                cross.gain()))
                        .toList(),
                new Factors(
                        factors.active(),
                        factors.rank(),
                        factors.features(),
                        factors.fields().stream().map(named::name).toList(),
                        factors.gain()));
    }
}
