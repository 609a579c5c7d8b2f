package dev.regretless.service.view;

import dev.regretless.service.FormatService;

/**
 * The version of the stored format.
 *
 * @param level the level at which the deployment writes
 * @param supported the highest level that the answering pod can read
 */
public record FormatView(int level, int supported) {
    public static FormatView of(int level) {
        return new FormatView(level, FormatService.SUPPORTED);
    }
}
