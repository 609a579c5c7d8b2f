package dev.regretless.service.view;

import dev.regretless.state.FormatLevel;

/**
 * The version of the stored format.
 *
 * @param level the level at which the deployment writes
 * @param supported the highest level that the answering pod can read
 */
public record FormatView(int level, int supported) {
    public static FormatView of(FormatLevel level) {
        return new FormatView(level.number(), FormatLevel.NEWEST.number());
    }
}
