package dev.regretless.service.view;

import dev.regretless.engine.Engine;
import dev.regretless.state.FormatLevel;
import java.util.List;

/**
 * The version of the stored format.
 *
 * @param level the level at which the deployment writes
 * @param supported the highest level that the answering pod can read
 * @param modelsBehind the models that have yet to follow a raise
 */
public record FormatView(int level, int supported, List<String> modelsBehind) {
    public static FormatView of(Engine engine) {
        return new FormatView(engine.formatLevel().number(), FormatLevel.NEWEST.number(), engine.modelsBehind());
    }
}
