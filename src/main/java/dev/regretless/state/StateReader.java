package dev.regretless.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads what {@link StateWriter} wrote, and throws {@link BadStateException} for any other input. */
public final class StateReader {
    private static final int MAX_STRING_BYTES = 1 << 20;

    private final DataInputStream in;
    private final ByteBuffer buffer =
            ByteBuffer.allocate(StateWriter.BLOCK_BYTES).limit(0);

    /** The words that come next: the rest of the {@link #buffer}, or a copy of it behind words that were prepended. */
    private ByteBuffer block = buffer;

    private final CRC32C crc;
    private final FormatLevel level;

    /** The length field of the latest block. */
    private int lastLength = Long.BYTES;

    /** The name of a section whose header has been reached, but which has not been entered yet. */
    private @Nullable String nextSection;

    private long bytesRead;
    private long maxBytes = Long.MAX_VALUE;

    private StateReader(DataInputStream in, FormatLevel level) {
        this.in = in;
        this.level = level;
        this.crc = StateWriter.newChecksum(level);
    }

    /** Builds a value from a stream. */
    public interface Parser<T> {
        T parse(StateReader in) throws IOException;
    }

    /** Reads a whole stream, to its end mark. */
    public static <T> T read(InputStream in, Parser<T> parser) throws IOException {
        var data = new DataInputStream(in);
        try {
            require(data.readInt() == StateWriter.MAGIC, "it is not a Regretless snapshot");
            var reader = new StateReader(data, FormatLevel.stored(data.readInt(), "it"));
            T value = parser.parse(reader);
            String unread = reader.peekSection();
            if (unread != null) {
                throw new BadStateException(
                        "it has a section " + UserText.quote(unread) + " that this release does not know");
            }
            require(in.read() < 0, "it goes on past its end");
            return value;
        } catch (EOFException e) {
            throw new BadStateException("it is cut short");
        }
    }

    /** Reads the stream that fills the rest of a buffer. */
    public static <T> T read(ByteBuffer in, Parser<T> parser) throws IOException {
        return read(new ByteArrayInputStream(in.array(), in.arrayOffset() + in.position(), in.remaining()), parser);
    }

    public static void require(boolean condition, String otherwise) throws BadStateException {
        if (!condition) {
            throw new BadStateException(otherwise);
        }
    }

    /** The level at which the stream was written. */
    public FormatLevel level() {
        return level;
    }

    /** Returns whether the named section comes next. If so, its version is the next word. */
    boolean enterSection(String name) throws IOException {
        boolean found = name.equals(peekSection());
        nextSection = found ? null : nextSection;
        return found;
    }

    /** Returns the next section's name, or null at the end of the stream. All earlier data must have been read. */
    private @Nullable String peekSection() throws IOException {
        if (nextSection == null && lastLength != 0) {
            require(!block.hasRemaining() && !nextBlock(), "it goes on past its end");
            if (lastLength == StateWriter.SECTION_MARK) {
                nextSection = getString();
            }
        }
        return nextSection;
    }

    /** Refuses the stream once it has had more than this many bytes in all, for a parser that keeps them in memory. */
    public void limitBytes(long max) {
        maxBytes = max;
    }

    /**
     * Makes the words that {@code writer} writes the next to be read. A migration reads the start of something in its
     * old form and prepends the new form of that start, so that today's loader can read the whole.
     */
    public void prepend(Consumer<StateSink> writer) {
        LongStream.Builder collected = LongStream.builder();
        writer.accept(new StateSink() {
            @Override
            public void putLong(long value) {
                collected.add(value);
            }

            @Override
            public void putSectionMark() {
                throw new IllegalArgumentException("only the content of a section can be prepended");
            }
        });
        long[] words = collected.build().toArray();
        ByteBuffer joined = ByteBuffer.allocate(Long.BYTES * words.length + block.remaining());
        joined.asLongBuffer().put(words);
        block = joined.position(Long.BYTES * words.length).put(block).flip();
    }

    public long getLong() throws IOException {
        if (!block.hasRemaining() && !nextBlock()) {
            throw new EOFException();
        }
        return block.getLong();
    }

    public long[] getLongs(int count) throws IOException {
        long[] values = new long[count];
        for (int at = 0; at < count; ) {
            values[at++] = getLong();
            int more = Math.min(count - at, block.remaining() / Long.BYTES);
            block.asLongBuffer().get(values, at, more);
            block.position(block.position() + more * Long.BYTES);
            at += more;
        }
        return values;
    }

    /** Reads a size or an index, and checks that it is from 0 to {@code max} so that it is safe to use. */
    public int getCount(int max) throws IOException {
        long count = getLong();
        require(count >= 0 && count <= max, "it holds a size that is out of range");
        return (int) count;
    }

    /** A running count, which is not negative and far from overflowing. */
    public long getTotal() throws IOException {
        long total = getLong();
        require(total >= 0 && total < Long.MAX_VALUE / 4, "it holds a count that is out of range");
        return total;
    }

    /** A sum of weights, which is finite and not negative. */
    public double getSum() throws IOException {
        double sum = getDouble();
        require(sum >= 0 && sum < Float.MAX_VALUE, "it holds a sum that is out of range");
        return sum;
    }

    /** Fills an array with {@link #getSum}. */
    public void getSums(double[] into) throws IOException {
        for (int i = 0; i < into.length; i++) {
            into[i] = getSum();
        }
    }

    public double getDouble() throws IOException {
        double value = Double.longBitsToDouble(getLong());
        require(Double.isFinite(value), "it holds a number that is not finite");
        return value;
    }

    public double[] getDoubles(int count) throws IOException {
        double[] values = new double[count];
        for (int i = 0; i < count; i++) {
            values[i] = getDouble();
        }
        return values;
    }

    /** Reads a size of at most {@code max}, and then so many members. */
    public <T> List<T> getList(int max, Parser<T> member) throws IOException {
        var members = new ArrayList<T>();
        for (int left = getCount(max); left > 0; left--) {
            members.add(member.parse(this));
        }
        return members;
    }

    public boolean getBoolean() throws IOException {
        return getCount(1) == 1;
    }

    public String getString() throws IOException {
        return UTF_8.decode(getBytes(MAX_STRING_BYTES)).toString();
    }

    public ByteBuffer getBytes(int max) throws IOException {
        int length = getCount(max);
        int words = (length + 7) / Long.BYTES;
        // The length may be forged, so memory is taken only as the bytes turn up.
        ByteBuffer padded = ByteBuffer.allocate(Long.BYTES * Math.min(words, StateWriter.BLOCK_BYTES));
        for (int word = 0; word < words; word++) {
            if (!padded.hasRemaining()) {
                padded = ByteBuffer.allocate(Long.BYTES * Math.min(words, 2 * word))
                        .put(padded.flip());
            }
            padded.putLong(getLong());
        }
        return padded.position(0).limit(length);
    }

    /** Copies the rest of the stream, with its sections, to a sink. */
    public void copyRestTo(StateSink out) throws IOException {
        while (block.hasRemaining() || lastLength != 0) {
            if (block.hasRemaining()) {
                out.putLong(block.getLong());
            } else if (!nextBlock() && lastLength == StateWriter.SECTION_MARK) {
                out.putSectionMark();
            }
        }
    }

    private boolean nextBlock() throws IOException {
        block = buffer;
        lastLength = in.readInt();
        int length = lastLength == StateWriter.SECTION_MARK ? 0 : lastLength;
        require(length >= 0 && length <= block.capacity() && length % Long.BYTES == 0, "a block's length is damaged");
        in.readFully(buffer.array(), 0, length);
        bytesRead += length;
        if (bytesRead > maxBytes) {
            throw new Refusal(
                    Reason.LIMIT,
                    "the snapshot does not fit the heap: " + (maxBytes >> 20)
                            + " MiB are free. Give the service a larger heap");
        }
        crc.update(buffer.array(), 0, length);
        require(in.readInt() == (int) crc.getValue(), "its checksum does not match");
        block.position(0).limit(length);
        return length > 0;
    }
}
