package dev.regretless.store.file;

import dev.regretless.store.SnapshotStore;
import dev.regretless.store.SnapshotStoreContract;

class DirectoryStoreTest extends SnapshotStoreContract {
    @Override
    protected SnapshotStore connect() {
        return new DirectoryStore(directory);
    }
}
