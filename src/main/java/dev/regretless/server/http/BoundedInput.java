package dev.regretless.server.http;

import dev.regretless.error.InvalidInputException;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.springframework.http.HttpStatus;

/** A request's bytes, within a size and a time. Its failures are the caller's, so they are not {@link IOException}s. */
final class BoundedInput extends InputStream {
    private final HttpServletRequest request;
    private final InputStream in;
    private final long limit;
    private final Duration time;
    private final long deadline;
    private long count;

    BoundedInput(HttpServletRequest request, long limit, Duration time) throws IOException {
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
            // The container has noted the exception, and would turn it into a 500.
            request.removeAttribute(RequestDispatcher.ERROR_EXCEPTION);
            throw new HttpFault(HttpStatus.REQUEST_TIMEOUT, "the body stopped before its end");
        }
        count += Math.max(0, read);
        if (count > limit) {
            throw tooLarge(limit);
        }
        if (deadline - System.nanoTime() < 0) {
            throw new HttpFault(
                    HttpStatus.REQUEST_TIMEOUT,
                    "the body took longer to send than the limit, " + time.toSeconds() + " s");
        }
        return read;
    }

    /** A gzip reader that is told 0 takes the end of one member for the end of all. */
    @Override
    public int available() {
        return 1;
    }
}
