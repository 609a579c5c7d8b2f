package dev.regretless.engine.restore;

import dev.regretless.log.replica.StorageWork;
import java.io.IOException;

/** The memory that a {@link Restorer} may use. Each method throws a {@link Refusal} if there is not enough. */
public interface CopyBudget {
    /** Runs work that holds a second copy of a model in memory. There is room for one at a time. */
    <T> T withSpareCopy(StorageWork<T> work) throws IOException;

    /** Sets {@code more} bytes of memory caps aside until that work ends, in place of what it set aside before. */
    void reserveCaps(long more);

    /** Sets the heap for its copy aside likewise. */
    void reserveCopy(long bytes);

    /** The largest copy that would fit now. */
    long roomForCopy();
}
