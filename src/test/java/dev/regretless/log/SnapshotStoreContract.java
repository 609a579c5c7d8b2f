package dev.regretless.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.support.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every kind of {@link SnapshotStore} must do. */
public abstract class SnapshotStoreContract {
    @TempDir
    protected Path directory;

    private SnapshotStore store;

    /** An empty store. */
    protected abstract SnapshotStore connect() throws IOException;

    @BeforeEach
    void open() throws IOException {
        store = connect();
    }

    @AfterEach
    void close() throws IOException {
        store.close();
    }

    private void put(String stream, String name, byte[] bytes) throws IOException {
        store.commit(stream, name, Files.write(store.stage(), bytes));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 12_345_678})
    void aSnapshotComesBackAsItWent(int size) throws IOException {
        byte[] bytes = new byte[size];
        new SplittableRandom(1).nextBytes(bytes);
        put("m.1", "a", bytes);
        try (InputStream stored = store.open("m.1", "a")) {
            assertThat(Arrays.mismatch(stored.readAllBytes(), bytes)).isEqualTo(-1);
        }
    }

    @Test
    void nothingIsListedBeforeItsCommitOrUnderAnotherStream() throws IOException {
        Files.write(store.stage(), new byte[1]);
        assertThat(store.streams()).isEmpty();
        put("m.1", "a", new byte[1]);
        put("m.12", "b", new byte[1]);
        assertThat(store.list("m.1")).containsExactly("a");
        assertThat(store.list("m.2")).isEmpty();
        assertThat(store.streams()).containsExactlyInAnyOrder("m.1", "m.12");
    }

    @Test
    void aListingGoesPastAThousandNames() throws Exception {
        Parallel.run(4, 1010, i -> put("m.1", "s" + i, new byte[1]));
        assertThat(store.list("m.1")).hasSize(1010);
    }

    @Test
    void deletingIsFinalAndMayBeRepeated() throws IOException {
        put("m.1", "a", new byte[1]);
        put("m.1", "b", new byte[1]);
        store.delete("m.1", "a");
        store.delete("m.1", "a");
        assertThatThrownBy(() -> store.open("m.1", "a")).isInstanceOf(NoSuchFileException.class);
        store.deleteStream("m.1");
        store.deleteStream("m.1");
        assertThat(store.list("m.1")).isEmpty();
    }
}
