package dev.regretless.migrate;

import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import java.util.List;
import java.util.Map;

/** The settings of earlier releases. They are stored resolved, so only keys that were added since need a value. */
final class OldSettings {
    /** Release 0.1.0 had no words for an absent value, and did not normalise text. */
    private static final Map<String, Object> LEVEL_1_DEFAULTS =
            Map.of("features", Map.of("nulls", List.of(), "normalize", false));

    private OldSettings() {}

    /** Returns the defaults of models that were created at a level, where they are not today's. */
    static Map<String, Object> defaultsAt(FormatLevel level) {
        return level == FormatLevel.V1 ? LEVEL_1_DEFAULTS : Map.of();
    }

    /** Returns a document with which today's code behaves as the release of a level did. */
    static Map<String, Object> convert(Map<String, Object> stored, FormatLevel level) {
        return Documents.merge(defaultsAt(level), stored);
    }
}
