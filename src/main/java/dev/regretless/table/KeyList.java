package dev.regretless.table;

/** The keys of one row, as a {@link FeatureTable} looks them up. */
public interface KeyList {
    int size();

    /** An array that has the keys from {@link #start} on, none of them 0. It is not a copy, and must not be changed. */
    long[] keys();

    default int start() {
        return 0;
    }

    default long key(int i) {
        return keys()[start() + i];
    }

    /** Returns a list of these keys, which are not copied. */
    static KeyList of(long... keys) {
        return new KeyList() {
            @Override
            public int size() {
                return keys.length;
            }

            @Override
            public long[] keys() {
                return keys;
            }
        };
    }
}
