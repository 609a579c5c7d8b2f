package dev.regretless.server.http;

import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/**
 * A request's body, limited in size and in the time taken to send it. Its failures are the caller's fault, so it does
 * not throw them as {@link IOException}s, which would be reported as a failure of storage.
 */
public final class BoundedInput extends InputStream {
    static final String CUT_SHORT = "the body stopped before its end";

    private final HttpServletRequest request;
    private final InputStream in;
    private final long limit;
    private final Duration time;
    private final long deadline;
    private long count;

    public BoundedInput(HttpServletRequest request, long limit, Duration time) throws IOException {
        if (request.getContentLengthLong() > limit) {
            throw tooLarge(limit);
        }
        this.request = request;
        this.in = request.getInputStream();
        this.limit = limit;
        this.time = time;
        this.deadline = System.nanoTime() + time.toNanos();
    }

    static InvalidInputException tooLarge(long limit) {
        return InvalidInputException.tooLarge("the body is larger than the limit, " + limit + " bytes");
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        int read;
        try {
            read = in.read(into, offset, length);
        } catch (IOException e) {
            // The container has recorded the exception, and would answer 500 if the record stayed.
            request.removeAttribute(RequestDispatcher.ERROR_EXCEPTION);
            throw new Refusal(Reason.INPUT_TIMEOUT, CUT_SHORT);
        }
        count += Math.max(0, read);
        if (count > limit) {
            throw tooLarge(limit);
        }
        if (deadline - System.nanoTime() < 0) {
            throw new Refusal(
                    Reason.INPUT_TIMEOUT, "the body took longer to send than the limit, " + time.toSeconds() + " s");
        }
        return read;
    }

    /** Never returns 0, because {@code GZIPInputStream} would then stop after the first member of a gzip file. */
    @Override
    public int available() {
        return 1;
    }
}
