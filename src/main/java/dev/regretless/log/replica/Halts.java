package dev.regretless.log.replica;

import static java.util.Objects.requireNonNullElse;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The records of a log that its state machine cannot apply, because it has a bug. Such a record gets a second try on a
 * state that is loaded anew. If that fails too, the state <em>halts</em> just before it: it goes on being read, and
 * refuses every record until one replaces it. Only the writer changes this, and any thread may ask for {@link
 * #current}.
 */
public final class Halts {
    private static final int TRIES = 2;

    private final Map<Long, Failure> failures = new HashMap<>();
    private volatile @Nullable Halt current;

    /**
     * Where a state has halted.
     *
     * @param logBytes the size of the records before {@code position}
     * @param cause the kind of exception, without its message, which could quote a row
     */
    public record Halt(long position, long logBytes, String cause) {
        Refusal refusal() {
            return new Refusal(
                    Reason.UNAVAILABLE,
                    "it takes no writes, because a record of its log cannot be applied; see its status");
        }
    }

    private record Failure(int tries, String cause) {}

    Halts() {}

    @Nullable
    Halt current() {
        return current;
    }

    void failed(long position, Throwable cause) {
        failures.merge(
                position,
                new Failure(1, cause.getClass().getSimpleName()),
                (old, next) -> new Failure(old.tries + 1, next.cause));
        current = null;
    }

    /**
     * Returns the halt that keeps a record from being applied, or null. {@code mends} says if it ends one at a
     * position.
     */
    @Nullable
    Halt before(long position, long logBytes, LongPredicate mends) {
        Failure failure = failures.isEmpty() ? null : failures.get(position);
        if (failure != null && failure.tries >= TRIES) {
            current = requireNonNullElse(current, new Halt(position, logBytes, failure.cause));
            return current;
        }
        return current == null || mends.test(current.position()) ? null : current;
    }

    /** Ends any halt, for when a record has been applied or the state is loaded anew. */
    void end() {
        current = null;
    }
}
