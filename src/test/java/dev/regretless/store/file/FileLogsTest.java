package dev.regretless.store.file;

import dev.regretless.store.LogContract;
import dev.regretless.store.Logs;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FileLogsTest extends LogContract {
    @TempDir
    Path directory;

    @Override
    protected Logs connect() {
        return new FileLogs(directory, 300);
    }
}
