package dev.regretless.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.regretless.engine.restore.Upload;
import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryBudgetTest {
    private static final int MIB = 1 << 20;

    @TempDir
    Path directory;

    private Engine engine;

    @BeforeEach
    void start() {
        engine = Engines.start(
                directory,
                new EngineSettings(
                        new Engines.TestClock(),
                        200,
                        18 * MIB,
                        Long.MAX_VALUE,
                        Duration.ofSeconds(30),
                        Duration.ofHours(1),
                        Long.MAX_VALUE,
                        Engines.KEEP_ALL,
                        0,
                        false,
                        Duration.ofDays(1),
                        null));
    }

    @AfterEach
    void stop() throws IOException {
        engine.close();
    }

    private void create(String name) throws IOException {
        engine.create(name, Map.of("memory", "4MiB"));
    }

    /** Sends impressions until they are refused, and returns how many are pending then. */
    private static long fill(LiveModel model) {
        var ids = new SplittableRandom(model.name().hashCode());
        var row = new Example();
        assertThatThrownBy(() -> {
                    for (int request = 0; request < 200; request++) {
                        var batch = new ExampleBatch();
                        for (int i = 0; i < 5000; i++) {
                            row.setId(ids.nextLong());
                            batch.add(row);
                        }
                        model.send(new Event.Rows(Feed.IMPRESSIONS, 0, batch));
                    }
                })
                .hasMessageContaining("pending impressions fill the memory budget");
        return model.model().status().join().pending();
    }

    @Test
    void impressionsBorrowUnusedCapsAndLeaveEachModelItsOwnShare() throws IOException {
        for (String name : List.of("a", "b", "c", "d")) {
            create(name);
        }
        // The caps take 16 of the 18 MiB. Only the model's own is kept free, for when its impressions are learned.
        assertThat(fill(engine.model("a"))).isBetween(12L * MIB / 40, 14L * MIB / 24);
        assertThat(fill(engine.model("b"))).isEqualTo(10_000);
        assertThat(Engines.learn(engine.model("c"), 0, 100).accepted()).isEqualTo(100);
    }

    @Test
    void aModelsFigureCountsItsRegretWindowAndItsIds() throws IOException {
        create("m");
        LiveModel model = engine.model("m");
        long empty = model.model().status().otherBytes();
        Engines.learn(model, 0, 10_000);
        // A row of the window has a head of four words and at least four keys, and an id has a word and a slot.
        assertThat(model.model().status().otherBytes() - empty).isBetween(10_000L * (8 * 8 + 12), 10_000L * 200);
    }

    @Test
    void anUploadsCapIsSetAsideWhileItIsBeingRead() throws IOException {
        byte[] snapshot = Rows.snapshot(new Model(Rows.settings("{'memory':'16MiB'}")));
        var refusals = new ArrayList<Throwable>();
        InputStream end = new InputStream() {
            @Override
            public int read() {
                refusals.add(catchThrowable(() -> create("late")));
                return -1;
            }
        };
        engine.upload("big", Upload.of(new SequenceInputStream(new ByteArrayInputStream(snapshot), end)));
        assertThat(refusals).singleElement().asString().contains("the memory cap does not fit the heap");
    }
}
