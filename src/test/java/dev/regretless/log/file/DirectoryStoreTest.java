package dev.regretless.log.file;

import dev.regretless.log.SnapshotStore;
import dev.regretless.log.SnapshotStoreContract;

class DirectoryStoreTest extends SnapshotStoreContract {
    @Override
    protected SnapshotStore connect() {
        return new DirectoryStore(directory);
    }
}
