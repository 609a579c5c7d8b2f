package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.table.Placement;
import java.util.Arrays;

/**
 * The terms of the features that the writer has read since the {@link LinearModel} last changed. Most of a row's
 * features were in a row just before, so only the others are looked up and folded. It changes no result.
 */
final class TermCache {
    /** So many terms fit the cache of one core. No row is added to more. */
    static final int MAX_TERMS = 4096;

    private static final int FIRST_CELLS = 256;

    private final LinearModel model;
    private final boolean learns;
    private final Placement placement = new Placement();

    /** The distinct features, each at the place of its term. */
    private Features held = new Features();

    private TermReader reader;
    private final Features missed = new Features();

    /** An open-addressing index of {@link #held}, which is at most a quarter full. A cell is a place plus one, or 0. */
    private int[] cells = new int[FIRST_CELLS];

    private int[] places = new int[0];

    /** The positions of the row's features that are not in their home cell. */
    private int[] doubtful = new int[0];

    private long revision = -1;
    private boolean hasTwins;

    /** Takes whether its terms will learn, or only score. */
    TermCache(LinearModel model, boolean learns) {
        this.model = model;
        this.learns = learns;
        this.reader = new TermReader(model);
    }

    int size() {
        return held.size();
    }

    Term[] terms() {
        return reader.terms();
    }

    /** The place of each feature of the row that was just read. */
    int[] places() {
        return places;
    }

    boolean isStale() {
        return revision != model.revision();
    }

    /** Folds its terms again if the model has changed. They keep their places. */
    void refresh() {
        if (isStale()) {
            revision = model.revision();
            fold(held, 0);
        }
    }

    /** Reads a row, and returns whether it brought no feature of an unknown field. */
    boolean read(Features x, LinearRow row) {
        refresh();
        reserve(x.size());
        int first = held.size();
        for (int d = 0, count = placeAtHome(x); d < count; d++) {
            int i = doubtful[d];
            places[i] = place(x.key(i), x.tag(i));
        }
        missed.clear();
        missed.addRange(held, first, held.size());
        boolean known = fold(missed, first);
        row.read(reader.terms(), places, x.values(), x.start(), 0, x.size());
        return known;
    }

    /** Folds features into the terms from a place on, and returns whether all their fields are known. */
    private boolean fold(Features x, int place) {
        boolean known = reader.find(x);
        reader.fold(x, 0, x.size(), place);
        if (learns) {
            reader.prepareToLearn(x, place);
        }
        return known;
    }

    /**
     * Gives each feature the place in its home cell, and returns how many of those are {@link #doubtful}. No branch
     * depends on whether a feature is new, which the processor could not guess.
     */
    private int placeAtHome(Features x) {
        int[] index = cells;
        long[] heldKeys = held.keys();
        int count = 0;
        for (int i = 0; i < x.size(); i++) {
            long key = x.key(i);
            int place = index[placement.inCache(key, index.length)] - 1;
            int empty = place >> 31;
            long difference = (heldKeys[place & ~empty] ^ key) | (held.tag(place & ~empty) ^ x.tag(i)) | empty;
            places[i] = place;
            doubtful[count] = i;
            count += (int) ((difference | -difference) >>> 63);
        }
        return count;
    }

    /** Returns a feature's place, which is the next free one if it is new. */
    private int place(long key, int tag) {
        int[] index = cells;
        for (int cell = placement.inCache(key, index.length); ; cell = (cell + 1) & (index.length - 1)) {
            int place = index[cell] - 1;
            if (place < 0) {
                held.add(key, tag, 1);
                index[cell] = held.size();
                return held.size() - 1;
            } else if (held.key(place) == key) {
                if (held.tag(place) == tag) {
                    return place;
                }
                hasTwins = true;
            }
        }
    }

    /**
     * Replaces each of some places by the first that has its key. A word is a category in one row and a number in
     * another if it is repeated there. Such twins have one slot, so only one of them may learn.
     */
    void mergeTwins(int[] some, int count) {
        for (int i = 0; hasTwins && i < count; i++) {
            long key = held.key(some[i]);
            int cell = placement.inCache(key, cells.length);
            while (held.key(cells[cell] - 1) != key) {
                cell = (cell + 1) & (cells.length - 1);
            }
            some[i] = cells[cell] - 1;
        }
    }

    private void reserve(int features) {
        if (places.length < features) {
            places = new int[2 * features];
            doubtful = new int[places.length];
        }
        if (4 * (held.size() + features) > cells.length) {
            cells = new int[8 * Integer.highestOneBit(held.size() + features)];
            Features old = held.copy();
            held.clear();
            for (int place = 0; place < old.size(); place++) {
                place(old.key(place), old.tag(place));
            }
        }
    }

    /** Empties it, and gives back the memory of a row that was far wider than usual. */
    void clear() {
        if (held.size() > 2 * MAX_TERMS) {
            reader = new TermReader(model);
            held = new Features();
        }
        if (cells.length > Math.max(FIRST_CELLS, 32 * held.size())) {
            cells = new int[Math.max(FIRST_CELLS, 8 * Integer.highestOneBit(held.size()))];
        } else {
            Arrays.fill(cells, 0);
        }
        held.clear();
        hasTwins = false;
    }
}
