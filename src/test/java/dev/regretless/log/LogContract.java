package dev.regretless.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.state.BadStateException;
import dev.regretless.support.Parallel;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every kind of {@link Logs} must do. */
public abstract class LogContract {
    private final String stream = "m." + UUID.randomUUID();

    /** A new client of the same storage, as after a restart. */
    protected abstract Logs connect() throws IOException;

    private Log created(Logs logs, int records) throws IOException {
        logs.create(stream);
        Log log = logs.open(stream);
        IntStream.range(0, records)
                .forEach(i -> log.append(("record " + i).getBytes(UTF_8)).join());
        return log;
    }

    private static List<String> read(Log log, long from, int count) throws IOException {
        var texts = new ArrayList<String>();
        try (Log.Reader reader = log.read(from)) {
            for (int polls = 0; texts.size() < count && polls < 10_000; polls++) {
                for (Log.Entry entry : reader.next(Duration.ofMillis(5))) {
                    assertThat(entry.position()).isEqualTo(from + texts.size());
                    texts.add(UTF_8.decode(entry.bytes()).toString());
                }
            }
        }
        return texts;
    }

    @Test
    void recordsOutliveTheirWriterAndCanBeReadFromAnyPosition() throws IOException {
        try (Logs logs = connect()) {
            created(logs, 30).close();
        }
        try (Logs logs = connect();
                Log log = created(logs, 0)) {
            assertThat(List.of(log.start(), log.end())).containsExactly(0L, 30L);
            assertThat(read(log, 27, 3)).containsExactly("record 27", "record 28", "record 29");
        }
    }

    @Test
    void concurrentAppendsEachLandOnceAndInTheirWritersOrder() throws Exception {
        try (Logs logs = connect();
                Log log = created(logs, 0)) {
            Parallel.run(
                    8,
                    8,
                    writer -> IntStream.range(10, 60)
                            .forEach(i -> log.append((writer + ":" + i).getBytes(UTF_8))
                                    .join()));
            List<String> all = read(log, 0, 400);
            assertThat(all).hasSize(400).doesNotHaveDuplicates();
            assertThat(all.stream().filter(text -> text.startsWith("3:")).toList())
                    .isSorted();
        }
    }

    @Test
    void theLargestRecordFits() throws IOException {
        try (Logs logs = connect();
                Log log = created(logs, 0)) {
            log.append(new byte[48 << 20]).join();
            assertThat(read(log, 0, 1).get(0).length()).isEqualTo(48 << 20);
        }
    }

    @Test
    void whatIsDroppedOrNotYetThereIsAGapAndNeverASkip() throws IOException {
        try (Logs logs = connect();
                Log log = created(logs, 30)) {
            log.dropBefore(20);
            assertThat(log.start()).isBetween(1L, 20L);
            assertThat(read(log, 20, 10)).hasSize(10);
            assertThatThrownBy(() -> read(log, 0, 1))
                    .isInstanceOf(BadStateException.class)
                    .hasMessageContaining("gap");
            assertThatThrownBy(() -> read(log, 31, 1))
                    .isInstanceOf(BadStateException.class)
                    .hasMessageContaining("gap");
        }
    }

    @Test
    void aDeletedLogIsGoneAndOpeningDoesNotBringItBack() throws IOException {
        try (Logs logs = connect()) {
            created(logs, 1).close();
            assertThat(logs.list()).contains(stream);
            logs.delete(stream);
            logs.delete(stream);
            await().untilAsserted(() -> assertThat(logs.list()).doesNotContain(stream));
            assertThatThrownBy(() -> logs.open(stream))
                    .isInstanceOf(BadStateException.class)
                    .hasMessageContaining("missing");
            assertThat(logs.list()).doesNotContain(stream);
        }
    }
}
