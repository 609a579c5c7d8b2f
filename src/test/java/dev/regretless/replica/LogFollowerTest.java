package dev.regretless.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.regretless.error.Refusal;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.store.Log;
import dev.regretless.store.file.DirectoryStore;
import dev.regretless.store.file.FileLogs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFollowerTest {
    /** Counts records in a heap that has room for one count, and that runs out at the first record. */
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
            return ++count;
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
        try (var follower = new LogFollower<>(logs, snapshots, new Cramped(), Duration.ofSeconds(30))) {
            follower.start();
            await().until(follower::isLive);
            assertThatThrownBy(() -> follower.submit(List.of(ByteBuffer.allocate(1))))
                    .isInstanceOf(Refusal.class);
            await().until(follower::isLive);
            assertThat(follower.submit(List.of(ByteBuffer.allocate(1)))).isEqualTo(2);
        }
    }
}
