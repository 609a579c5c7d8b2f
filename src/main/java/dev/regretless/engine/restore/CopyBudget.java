package dev.regretless.engine.restore;

import dev.regretless.error.Refusal;
import dev.regretless.replica.StorageWork;
import java.io.IOException;

/** The memory that a {@link Restorer} may use. Each method throws a {@link Refusal} if there is not enough. */
public interface CopyBudget {
    /** Admits {@code more} bytes of memory caps. */
    void admit(long more);

    /** Admits a second copy of a model beside what all models hold now. */
    void admitCopy(long bytes);

    /** Runs work that holds a second copy of a model in memory. There is room for one at a time. */
    <T> T withSpareCopy(StorageWork<T> work) throws IOException;
}
