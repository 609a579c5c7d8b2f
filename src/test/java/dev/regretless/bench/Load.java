package dev.regretless.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.support.Parallel;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A load generator on plain sockets, which sends ready-made bytes to Regretless and to Vowpal Wabbit's daemon alike.
 *
 * @param turns each has the requests that count as one
 */
record Load(int port, List<List<Request>> turns, int answerLines) {
    /** In a body, this is replaced by digits that are new in each turn. */
    static final String FRESH = "@@@@@@@@";

    private static final AtomicLong FRESH_NUMBERS = new AtomicLong();

    static final String KEY = "benchmark";
    private static final int DISTINCT = 100;
    private static final String LAST_CHUNK = "\r\n0\r\n\r\n";

    /** @param fresh where {@link #FRESH} stands */
    record Request(byte[] bytes, int[] fresh) {
        static Request of(String text) {
            return new Request(
                    text.getBytes(UTF_8),
                    Pattern.compile(FRESH)
                            .matcher(text)
                            .results()
                            .mapToInt(MatchResult::start)
                            .toArray());
        }

        byte[] with(byte[] digits) {
            byte[] own = fresh.length == 0 ? bytes : bytes.clone();
            for (int at : fresh) {
                System.arraycopy(digits, 0, own, at, digits.length);
            }
            return own;
        }
    }

    /** Each turn of this, followed by the same turn of the other. */
    Load then(Load other) {
        return new Load(
                port,
                IntStream.range(0, DISTINCT)
                        .mapToObj(i -> Stream.concat(turns.get(i).stream(), other.turns.get(i).stream())
                                .toList())
                        .toList(),
                answerLines);
    }

    static Load http(URI address, String path, String type, IntFunction<String> body) {
        String head = "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + KEY
                + "\r\nContent-Type: " + type + "\r\nContent-Length: ";
        return new Load(
                address.getPort(),
                IntStream.range(0, DISTINCT)
                        .mapToObj(body)
                        .map(text -> List.of(Request.of(head + text.length() + "\r\n\r\n" + text)))
                        .toList(),
                0);
    }

    /** The daemon answers each line with a line. */
    static Load lines(int port, int lines, IntFunction<String> body) {
        return new Load(
                port,
                IntStream.range(0, DISTINCT)
                        .mapToObj(body)
                        .map(text -> List.of(Request.of(text)))
                        .toList(),
                lines);
    }

    /** The successful requests' times in nanoseconds, sorted, and how many were shed. */
    record Result(long[] nanos, long shed, double seconds) {
        double rate() {
            return nanos.length / seconds;
        }

        double p99Millis() {
            return nanos[(int) (0.99 * nanos.length)] / 1e6;
        }
    }

    /** As fast as the answers come. */
    Result closed(int connections, double seconds) throws Exception {
        return paced(connections, seconds, Double.POSITIVE_INFINITY);
    }

    /** At a fixed rate. A request's time counts from when it was due, so a stall shows in all that it held up. */
    Result paced(int connections, double seconds, double perSecond) throws Exception {
        var times = new ConcurrentLinkedQueue<long[]>();
        var next = new AtomicLong();
        var shed = new LongAdder();
        var begun = new AtomicLong();
        var connected = new CyclicBarrier(connections, () -> begun.set(System.nanoTime()));
        Parallel.run(connections, connections, number -> {
            LongStream.Builder own = LongStream.builder();
            try (var connection = new Connection()) {
                connected.await();
                for (long end = begun.get() + (long) (seconds * 1e9); System.nanoTime() < end; ) {
                    long turn = next.getAndIncrement();
                    long due = Double.isInfinite(perSecond)
                            ? System.nanoTime()
                            : begun.get() + (long) (turn * 1e9 / perSecond);
                    while (System.nanoTime() < Math.min(due, end)) {
                        LockSupport.parkNanos(Math.min(due, end) - System.nanoTime());
                    }
                    if (due >= end) {
                        break;
                    } else if (connection.exchange(turns.get((int) (turn % DISTINCT)))) {
                        own.add(System.nanoTime() - due);
                    } else {
                        shed.increment();
                    }
                }
            }
            times.add(own.build().toArray());
        });
        return new Result(
                times.stream().flatMapToLong(LongStream::of).sorted().toArray(),
                shed.sum(),
                Math.max(seconds, (System.nanoTime() - begun.get()) / 1e9));
    }

    private final class Connection implements Closeable {
        private final byte[] buffer = new byte[1 << 19];
        private Socket socket;

        Connection() throws IOException {
            connect();
        }

        private void connect() throws IOException {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
        }

        /** Returns false if the request was shed. Any other failure ends the benchmark. */
        boolean exchange(List<Request> turn) throws IOException {
            byte[] digits = HexFormat.of()
                    .toHexDigits((int) FRESH_NUMBERS.getAndIncrement())
                    .getBytes(US_ASCII);
            for (Request request : turn) {
                if (!exchange(request.with(digits))) {
                    return false;
                }
            }
            return true;
        }

        private boolean exchange(byte[] request) throws IOException {
            socket.getOutputStream().write(request);
            for (int lines = 0; lines < answerLines; ) {
                for (int at = read(0) - 1; at >= 0; at--) {
                    lines += buffer[at] == '\n' ? 1 : 0;
                }
            }
            return answerLines > 0 || readHttp();
        }

        private boolean readHttp() throws IOException {
            int filled = read(0);
            String head = new String(buffer, 0, Math.min(filled, 500), US_ASCII);
            while (!isWhole(head, filled)) {
                filled += read(filled);
            }
            if (!head.startsWith("200", 9) && !head.startsWith("429", 9) && !head.startsWith("503", 9)) {
                throw new IOException(new String(buffer, 0, filled, UTF_8));
            } else if (head.contains("Connection: close")) {
                close();
                connect();
            }
            return head.startsWith("200", 9);
        }

        private boolean isWhole(String head, int filled) {
            if (head.contains("Transfer-Encoding: chunked")) {
                return new String(buffer, filled - LAST_CHUNK.length(), LAST_CHUNK.length(), US_ASCII)
                        .equals(LAST_CHUNK);
            }
            int length = head.indexOf("Content-Length: ") + "Content-Length: ".length();
            return filled
                    >= head.indexOf("\r\n\r\n") + 4 + Integer.parseInt(head, length, head.indexOf('\r', length), 10);
        }

        private int read(int at) throws IOException {
            int count = socket.getInputStream().read(buffer, at, buffer.length - at);
            if (count < 0) {
                throw new EOFException();
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
