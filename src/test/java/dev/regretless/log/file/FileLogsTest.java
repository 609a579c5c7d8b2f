package dev.regretless.log.file;

import dev.regretless.log.LogContract;
import dev.regretless.log.Logs;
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
