package dev.regretless.bench;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.regretless.feature.Hashes;
import dev.regretless.format.text.Bytes;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * How fast plain Java learns FTRL from a file of Vowpal Wabbit text, on two threads and with a table that keeps its
 * keys. It takes only the benchmark's lines, and has no checks, order of features, meters, eviction or readers.
 */
public final class ReplayFloor {
    private static final int BLOCK_BYTES = 1 << 18;
    private static final int BLOCKS = 6;
    private static final double ALPHA = 0.1;
    private static final double LEAST_PRECISION = 1.1;

    /** A slot is a key, z and the root of n. */
    private static final int SLOT = 3;

    private final int[] found = new int[BLOCK_BYTES];
    private final double[] weights = new double[BLOCK_BYTES];
    private long[] table = new long[SLOT << 17];
    private int features;
    private long rows;
    private double loss;

    /** Some rows' keys in one array. One with no rows ends the file. */
    static final class Block {
        final long[] keys = new long[BLOCK_BYTES / 2];
        final int[] ends = new int[BLOCK_BYTES / 4];
        final boolean[] clicks = new boolean[ends.length];
        int rows;
    }

    ReplayFloor() {}

    public static void main(String[] arguments) throws Exception {
        var floor = new ReplayFloor();
        BlockingQueue<Block> blank = new ArrayBlockingQueue<>(BLOCKS);
        BlockingQueue<Block> filled = new ArrayBlockingQueue<>(BLOCKS + 1);
        Stream.generate(Block::new).limit(BLOCKS).forEach(blank::add);
        var reading = new FutureTask<>(() -> {
            try (var file = new FileInputStream(arguments[0])) {
                read(file, blank, filled);
                return true;
            } finally {
                filled.add(new Block());
            }
        });
        new Thread(reading).start();
        for (Block block = filled.take(); block.rows > 0; block = filled.take()) {
            floor.learn(block);
            blank.add(block);
        }
        reading.get();
        System.out.println(floor.features + " features, log loss " + floor.loss / floor.rows);
    }

    static void read(InputStream file, BlockingQueue<Block> blank, BlockingQueue<Block> filled)
            throws IOException, InterruptedException {
        byte[] text = new byte[BLOCK_BYTES + 2 * Long.BYTES];
        for (int length = file.readNBytes(text, 0, BLOCK_BYTES); length > 0; ) {
            int end = length;
            while (text[end - 1] != '\n') {
                end--;
            }
            filled.add(parse(text, end, blank.take()));
            int left = length - end;
            System.arraycopy(text, end, text, 0, left);
            length = left + file.readNBytes(text, left, BLOCK_BYTES - left);
        }
    }

    private static Block parse(byte[] text, int end, Block block) {
        int count = 0;
        block.rows = 0;
        for (int at = 0; at < end; block.ends[block.rows++] = count) {
            block.clicks[block.rows] = text[at] == '1';
            at += text[at] == '1' ? "1 |f ".length() : "-1 |f ".length();
            do {
                long low = Bytes.eight(text, at);
                long high = Bytes.eight(text, at + Long.BYTES);
                long lowStops = Bytes.below(low, ' ' + 1);
                long highStops = Bytes.below(high, ' ' + 1);
                int twoWords = -(Bytes.first(lowStops) >>> 3);
                block.keys[count++] =
                        Hashes.pair(low & Bytes.before(lowStops), high & Bytes.before(highStops) & twoWords);
                at += 1 + Bytes.first(lowStops) + (Bytes.first(highStops) & twoWords);
            } while (text[at - 1] != '\n');
        }
        return block;
    }

    void learn(Block block) {
        while (2L * SLOT * (features + block.ends[block.rows - 1]) > table.length) {
            long[] old = table;
            table = new long[2 * old.length];
            for (int at = 0; at < old.length; at += SLOT) {
                if (old[at] != 0) {
                    System.arraycopy(old, at, table, probe(table, old[at]), SLOT);
                }
            }
        }
        for (int row = 0, from = 0; row < block.rows; from = block.ends[row++]) {
            learn(block.keys, from, block.ends[row], block.clicks[row]);
        }
        rows += block.rows;
    }

    private void learn(long[] keys, int from, int to, boolean click) {
        long[] words = table;
        double logit = 0;
        for (int i = 0; i < to - from; i++) {
            int at = probe(words, keys[from + i]);
            features += words[at] == 0 ? 1 : 0;
            words[at] = keys[from + i];
            found[i] = at;
            weights[i] = -ALPHA * longBitsToDouble(words[at + 1]) / (LEAST_PRECISION + longBitsToDouble(words[at + 2]));
            logit += weights[i];
        }
        double p = 1 / (1 + Math.exp(-logit));
        double g = click ? p - 1 : p;
        loss -= Math.log(click ? p : 1 - p);
        for (int i = 0; i < to - from; i++) {
            int at = found[i];
            double before = longBitsToDouble(words[at + 2]);
            double after = Math.sqrt(before * before + g * g);
            words[at + 1] = doubleToRawLongBits(
                    longBitsToDouble(words[at + 1]) + g - weights[i] * (after - before) * (1 / ALPHA));
            words[at + 2] = doubleToRawLongBits(after);
        }
    }

    private static int probe(long[] words, long key) {
        int at = SLOT * (int) ((key >>> Integer.SIZE) * (words.length / SLOT) >>> Integer.SIZE);
        while (words[at] != key && words[at] != 0) {
            at = at + SLOT == words.length ? 0 : at + SLOT;
        }
        return at;
    }
}
