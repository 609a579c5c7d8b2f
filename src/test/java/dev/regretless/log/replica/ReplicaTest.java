package dev.regretless.log.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.input.Refusal;
import dev.regretless.log.Log;
import dev.regretless.log.file.DirectoryStore;
import dev.regretless.log.file.FileLogs;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicaTest {
    /**
     * Counts records in a heap that has room for one count, and that runs out at the first record. A long record fails.
     */
    private static final class Cramped implements StateMachine<Long> {
        private Long count;
        private boolean ranOut;

        @Override
        public boolean begin() {
            if (count != null) {
                throw new OutOfMemoryError("the old state is still held");
            }
            count = 0L;
            return true;
        }

        @Override
        public void discard() {
            count = null;
        }

        @Override
        public Long apply(long position, ByteBuffer event, Log log) {
            if (!ranOut) {
                ranOut = true;
                throw new OutOfMemoryError("for a moment");
            }
            count++;
            if (event.remaining() > 1) {
                throw new StackOverflowError();
            }
            return count;
        }

        @Override
        public Runnable parse(StateReader in) {
            throw new UnsupportedOperationException();
        }

        @Override
        public FormatLevel level() {
            return FormatLevel.NEWEST;
        }

        @Override
        public void write(StateSink out) {}

        @Override
        public void caughtUp() {}

        @Override
        public long version() {
            return count;
        }

        @Override
        public long latestTime() {
            return 0;
        }
    }

    @Test
    void aStateThatRanOutOfMemoryIsLetGoBeforeItIsLoadedAgain(@TempDir Path directory) throws IOException {
        var logs = new FileLogs(directory.resolve("logs"), 4096);
        logs.create("m");
        var snapshots = new StreamSnapshots(new DirectoryStore(directory.resolve("snapshots")), "m");
        try (var replica = new Replica<>(logs, snapshots, new Cramped(), Duration.ofSeconds(30))) {
            replica.start();
            await().until(replica::isLive);
            assertThatThrownBy(() -> replica.submit(List.of(ByteBuffer.allocate(1))))
                    .isInstanceOf(Refusal.class);
            await().until(replica::isLive);
            assertThat(replica.submit(List.of(ByteBuffer.allocate(1)))).isEqualTo(2);
        }
    }

    @Test
    void anErrorInTheWriterHaltsTheStateBeforeItsRecord(@TempDir Path directory) throws IOException {
        var logs = new FileLogs(directory.resolve("logs"), 4096);
        logs.create("m");
        var snapshots = new StreamSnapshots(new DirectoryStore(directory.resolve("snapshots")), "m");
        var machine = new Cramped();
        machine.ranOut = true;
        try (var replica = new Replica<>(logs, snapshots, machine, Duration.ofSeconds(30))) {
            replica.start();
            await().until(replica::isLive);
            replica.submit(List.of(ByteBuffer.allocate(1)));

            assertThatThrownBy(() -> replica.submit(List.of(ByteBuffer.allocate(2))))
                    .hasMessageContaining("not confirmed");

            await().until(() -> replica.isLive() && replica.halt() != null);
            assertThat(replica.halt().cause()).isEqualTo("StackOverflowError");
            assertThat(machine.version()).isEqualTo(replica.position()).isOne();
        }
    }
}
