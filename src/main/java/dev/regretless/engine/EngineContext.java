package dev.regretless.engine;

import dev.regretless.log.Logs;
import dev.regretless.log.SnapshotStore;
import dev.regretless.state.FormatLevel;
import java.util.function.Supplier;

/** What all of an engine's models have in common. */
record EngineContext(
        Logs logs,
        SnapshotStore snapshots,
        EngineSettings settings,
        MemoryBudget budget,
        Supplier<FormatLevel> formatLevel) {}
