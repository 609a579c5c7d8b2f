package dev.regretless.engine;

import dev.regretless.state.FormatLevel;
import dev.regretless.store.Logs;
import dev.regretless.store.SnapshotStore;
import java.util.function.Supplier;

/** What all of an engine's models have in common. */
record EngineContext(
        Logs logs,
        SnapshotStore snapshots,
        EngineSettings settings,
        MemoryBudget budget,
        Supplier<FormatLevel> formatLevel) {}
