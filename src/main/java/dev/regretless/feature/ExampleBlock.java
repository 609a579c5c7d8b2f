package dev.regretless.feature;

/**
 * Examples in flat arrays, as they pass from one thread to another. Unlike an {@link ExampleBatch}, it needs no
 * decoding.
 */
public final class ExampleBlock {
    private final RowBlock features;

    /** Each row without its features. */
    private final long[] heads;

    private final int mostFeatures;

    public ExampleBlock(int mostRows, int mostFeatures) {
        this.features = new RowBlock(mostFeatures);
        this.heads = new long[mostRows * Example.HEAD_WORDS];
        this.mostFeatures = mostFeatures;
    }

    public int rows() {
        return features.rows();
    }

    /** An empty block has room for any example. */
    public boolean hasRoomFor(Example example) {
        return rows() == 0
                || (rows() * Example.HEAD_WORDS < heads.length
                        && features.features().size() + example.features().size() <= mostFeatures);
    }

    public void add(Example example) {
        example.copyHeadTo(heads, rows() * Example.HEAD_WORDS);
        features.add(example.features());
    }

    /** Copies a row into an example, and returns that. */
    public Example get(int row, Example into) {
        into.setHead(heads, row * Example.HEAD_WORDS);
        features.addRowTo(row, into.features());
        return into;
    }

    public long time(int row) {
        return Example.timeAt(heads, row * Example.HEAD_WORDS);
    }

    public void clear() {
        features.clear();
    }
}
