package dev.regretless.feature;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Examples in the form that the log stores, about nine bytes a feature. Numbers are little-endian.
 *
 * <p>An example is a byte of flags; its id, weight, offset, served probability, time and counts, where the flags say
 * so; a count, whose top bits say that a value and an {@link Assignment} follow; and its features. A feature is a
 * one-byte code for its tag, its key and, unless it is 1, its value. The first time that a tag occurs, the code is
 * preceded by an escape and followed by the tag. So a batch is read from its start.
 */
public final class ExampleBatch {
    private static final int LABELLED = 1;
    private static final int CLICK = 2;
    private static final int HAS_ID = 4;
    private static final int HAS_WEIGHT = 8;
    private static final int HAS_OFFSET = 16;
    private static final int HAS_SERVED = 32;
    private static final int HAS_TIME = 64;
    private static final int HAS_COUNTS = 128;
    /** The bit of a stored tag that {@link Tags} leaves free. */
    private static final int HAS_VALUE = 4;

    /** The bit of the count of features that says that the example's value follows. */
    private static final int HAS_WORTH = Integer.MIN_VALUE;

    private static final int HAS_ASSIGNMENT = 1 << 30;

    private static final int CODES = 255;
    private static final int ESCAPE = 255;
    private static final int CODES_TRIED = 4;
    private static final int MAX_HEAD_BYTES = 85;
    private static final int MAX_FEATURE_BYTES = 22;

    /**
     * Caps each growth step. While the array is copied, a small heap must hold the old array, the new one and the
     * request body.
     */
    private static final int MAX_GROWTH_BYTES = 1 << 24;

    private static final int MAX_FIRST_BYTES = 1 << 20;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final int[] tagOfCode;
    private final int start;
    private byte[] bytes;
    private int end;
    private int count;
    private boolean hasValues;

    public ExampleBatch() {
        this(1024);
    }

    public ExampleBatch(int expectedBytes) {
        this.bytes = new byte[Math.min(expectedBytes, MAX_FIRST_BYTES)];
        this.start = 0;
        this.tagOfCode = new int[CODES];
    }

    /** A view, for reading only, of {@code count} stored examples that fill the rest of {@code stored}. */
    public ExampleBatch(ByteBuffer stored, int count) {
        this.bytes = stored.array();
        this.start = stored.arrayOffset() + stored.position();
        this.end = start + stored.remaining();
        this.count = count;
        this.tagOfCode = new int[0];
    }

    /** Returns one example in the stored form, to keep by itself. */
    public static byte[] pack(Example example) {
        var batch = new ExampleBatch(maxBytes(example));
        batch.add(example);
        return Arrays.copyOf(batch.bytes, batch.end);
    }

    /** Reads what {@link #pack} made into an example, and returns that. */
    public static Example unpack(byte[] packed, Example into) {
        new ExampleBatch(ByteBuffer.wrap(packed), 1).cursor().next(into);
        return into;
    }

    public int count() {
        return count;
    }

    /** Whether a row with a value has been added, which the release before cannot read. A view does not know. */
    public boolean hasValues() {
        return hasValues;
    }

    public int byteCount() {
        return end - start;
    }

    /** The stored form, which is not copied. */
    public ByteBuffer bytes() {
        return ByteBuffer.wrap(bytes, start, end - start);
    }

    /** A hash of the whole content. */
    public long fingerprint() {
        return Hashes.of(bytes, start, end);
    }

    /** Whether the example is sure to fit in the memory that the batch has now. */
    public boolean hasRoomFor(Example example) {
        return bytes.length - end >= maxBytes(example);
    }

    public void add(Example example) {
        if (!hasRoomFor(example)) {
            int growth = Math.max(maxBytes(example), Math.min(bytes.length, MAX_GROWTH_BYTES));
            bytes = Arrays.copyOf(bytes, bytes.length + growth);
        }
        Features x = example.features();
        int flagsAt = end++;
        bytes[flagsAt] = (byte) ((example.labelled() ? LABELLED : 0)
                | (example.click() ? CLICK : 0)
                | putIf(example.id() != 0, example.id(), HAS_ID)
                | putIf(example.weight() != 1, Double.doubleToLongBits(example.weight()), HAS_WEIGHT)
                | putIf(x.offset() != 0, Double.doubleToLongBits(x.offset()), HAS_OFFSET)
                | putIf(!Double.isNaN(example.served()), Double.doubleToLongBits(example.served()), HAS_SERVED)
                | putIf(example.time() != Example.NO_TIME, example.time(), HAS_TIME)
                | putIf(
                        example.hasCounts(),
                        (long) example.impressions() << Integer.SIZE | example.clicks(),
                        HAS_COUNTS));
        boolean valued = !Double.isNaN(example.value());
        hasValues |= valued;
        Assignment assignment = example.assignment();
        putInt(x.size() | (valued ? HAS_WORTH : 0) | (assignment != null ? HAS_ASSIGNMENT : 0));
        putIf(valued, Double.doubleToLongBits(example.value()), HAS_WORTH);
        if (assignment != null) {
            putLong(assignment.arm());
            putLong(assignment.unit());
            putLong(Double.doubleToLongBits(assignment.bid()));
        }
        putFeatures(x);
        count++;
    }

    /** Empties it, and keeps its memory. */
    public void clear() {
        Arrays.fill(tagOfCode, 0);
        end = start;
        count = 0;
        hasValues = false;
    }

    /** Reads each example into {@code scratch} in turn and hands that to {@code action}. */
    public void forEach(Example scratch, Consumer<Example> action) {
        Cursor cursor = cursor();
        while (cursor.next(scratch)) {
            action.accept(scratch);
        }
    }

    public Cursor cursor() {
        return new Cursor();
    }

    private static int maxBytes(Example example) {
        return MAX_HEAD_BYTES + MAX_FEATURE_BYTES * example.features().size();
    }

    private void putFeatures(Features x) {
        byte[] out = bytes;
        long[] keys = x.keys;
        int[] tags = x.tags;
        double[] values = x.values;
        int at = end;
        for (int i = x.start, last = x.end; i < last; i++) {
            long value = Double.doubleToRawLongBits(values[i]);
            int tag = value == Features.ONE ? tags[i] : tags[i] | HAS_VALUE;
            int code = (int) ((((tag * 0x9e3779b9L) & 0xffffffffL) * (CODES - CODES_TRIED)) >>> 32);
            if (tagOfCode[code] == tag) {
                out[at++] = (byte) code;
            } else {
                at = putRareTag(at, code, tag);
            }
            LONG.set(out, at, keys[i]);
            at += Long.BYTES;
            if (value != Features.ONE) {
                LONG.set(out, at, value);
                at += Long.BYTES;
            }
        }
        end = at;
    }

    /** Writes a tag whose preferred code is not yet assigned to it, and returns the offset after what was written. */
    private int putRareTag(int from, int firstChoice, int tag) {
        int at = from;
        int code = firstChoice;
        while (code < firstChoice + CODES_TRIED - 1 && tagOfCode[code] != tag && tagOfCode[code] != 0) {
            code++;
        }
        if (tagOfCode[code] == tag) {
            bytes[at] = (byte) code;
            return at + 1;
        }
        tagOfCode[code] = tag;
        bytes[at++] = (byte) ESCAPE;
        bytes[at++] = (byte) code;
        INT.set(bytes, at, tag);
        return at + Integer.BYTES;
    }

    private void putInt(int value) {
        INT.set(bytes, end, value);
        end += Integer.BYTES;
    }

    private void putLong(long value) {
        LONG.set(bytes, end, value);
        end += Long.BYTES;
    }

    private int putIf(boolean present, long value, int flag) {
        if (present) {
            putLong(value);
        }
        return present ? flag : 0;
    }

    /** Reads the examples in order, including any that are added after the cursor was made. */
    public final class Cursor {
        private final int[] tags = new int[CODES];
        private int at = start;
        private int read;

        public int position() {
            return read;
        }

        /** Replaces a block's examples with the next ones, and returns false if there are none. */
        public boolean next(ExampleBlock into) {
            into.clear();
            while (!into.isFull() && next(into.blank())) {
                into.add();
            }
            return into.size() > 0;
        }

        public boolean next(Example into) {
            if (read == count) {
                return false;
            }
            into.clear();
            Features x = into.features();
            int flags = bytes[at++];
            if ((flags & LABELLED) != 0) {
                into.setLabel((flags & CLICK) != 0);
            }
            into.setId((flags & HAS_ID) != 0 ? getLong() : 0);
            into.setWeight(getDoubleIf(flags & HAS_WEIGHT, 1));
            x.setOffset(getDoubleIf(flags & HAS_OFFSET, 0));
            into.setServed(getDoubleIf(flags & HAS_SERVED, Double.NaN));
            into.setTime((flags & HAS_TIME) != 0 ? getLong() : Example.NO_TIME);
            if ((flags & HAS_COUNTS) != 0) {
                into.setCounts(getInt(), getInt());
            }
            int size = getInt();
            into.setValue(getDoubleIf(size & HAS_WORTH, Double.NaN));
            if ((size & HAS_ASSIGNMENT) != 0) {
                into.assign(new Assignment(getLong(), getLong(), Double.longBitsToDouble(getLong())));
            }
            getFeatures(x, size & ~(HAS_WORTH | HAS_ASSIGNMENT));
            read++;
            return true;
        }

        private void getFeatures(Features x, int size) {
            byte[] in = bytes;
            int from = at;
            // The count may come from a forged snapshot, so it is checked before memory is reserved for it.
            Objects.checkFromIndexSize(from, size, end);
            x.makeRoom(size);
            long[] keys = x.keys;
            int[] rowTags = x.tags;
            double[] values = x.values;
            for (int i = x.start, last = i + size; i < last; i++) {
                int code = in[from++] & 0xff;
                if (code == ESCAPE) {
                    code = in[from++] & 0xff;
                    tags[code] = (int) INT.get(in, from);
                    from += Integer.BYTES;
                }
                int tag = tags[code];
                keys[i] = (long) LONG.get(in, from);
                rowTags[i] = tag & ~HAS_VALUE;
                values[i] = 1;
                from += Long.BYTES;
                if ((tag & HAS_VALUE) != 0) {
                    values[i] = Double.longBitsToDouble((long) LONG.get(in, from));
                    from += Long.BYTES;
                }
            }
            x.end = x.start + size;
            at = from;
        }

        private int getInt() {
            at += Integer.BYTES;
            return (int) INT.get(bytes, at - Integer.BYTES);
        }

        private long getLong() {
            at += Long.BYTES;
            return (long) LONG.get(bytes, at - Long.BYTES);
        }

        private double getDoubleIf(int flag, double otherwise) {
            return flag != 0 ? Double.longBitsToDouble(getLong()) : otherwise;
        }
    }
}
