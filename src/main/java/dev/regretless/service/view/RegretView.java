package dev.regretless.service.view;

import dev.regretless.measure.regret.Regret;
import org.jspecify.annotations.Nullable;

/** The JSON form of a {@link Regret}, which describes the members. */
public record RegretView(
        @Nullable Double constant,
        @Nullable Window window,
        @Nullable Lifetime lifetime,
        @Nullable Double bound) {
    /** The regret over the last {@code examples}, as of {@code version}, lies from lower to upper. */
    public record Window(int examples, double radius, double lower, double upper, long version) {}

    /** The regret since the start lies from lower to upper. */
    public record Lifetime(double radius, double lower, double upper) {}

    public static RegretView of(Regret regret) {
        Regret.Window window = regret.window();
        Regret.Lifetime lifetime = regret.lifetime();
        return new RegretView(
                regret.constant(),
                window == null
                        ? null
                        : new Window(
                                window.examples(), window.radius(), window.lower(), window.upper(), window.version()),
                lifetime == null ? null : new Lifetime(lifetime.radius(), lifetime.lower(), lifetime.upper()),
                regret.bound());
    }
}
