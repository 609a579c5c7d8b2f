package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.table.Slot;
import dev.regretless.table.Slots;
import java.util.Arrays;

/** Looks up features and folds them into {@link Term}s. It changes nothing in the model. For one thread. */
final class TermReader {
    private final LinearModel model;
    private final Slots slots = new Slots();
    private int[] coordinates = new int[0];
    private int[] places = new int[0];
    private Term[] terms = new Term[0];

    TermReader(LinearModel model) {
        this.model = model;
    }

    /**
     * Looks up the features of a row, or of a block of rows, all at once, so that their cache misses overlap. Returns
     * whether all their fields are known.
     */
    boolean find(Features x) {
        model.table().find(x, slots);
        if (coordinates.length < x.size()) {
            coordinates = new int[x.size() + x.size() / 4];
            places = new int[coordinates.length];
        }
        return model.index().locate(x, coordinates);
    }

    /** Makes a row of a range of the features that were found. It takes the terms of the row before. */
    void read(Features x, int from, int to, LinearRow row) {
        fold(x, from, to, 0);
        for (int i = from; i < to; i++) {
            places[i] = i - from;
        }
        row.read(terms, places, x.values(), x.start(), from, to);
    }

    /** Folds a range of the features that were found into the {@link #terms} from a place on. */
    void fold(Features x, int from, int to, int place) {
        Term[] into = reserve(place + to - from);
        for (int i = from; i < to; i++) {
            Term term = into[place + i - from];
            term.key = x.key(i);
            term.tag = x.tag(i);
            term.coordinate = coordinates[i];
            Slot slot = slots.of(i);
            term.fold(slot.words(), slot.start(), model);
        }
    }

    /** Lets the terms from a place on learn too. They must be those of all the features that were found. */
    void prepareToLearn(Features x, int place) {
        for (int i = 0; i < x.size(); i++) {
            terms[place + i].prepareToLearn(slots.of(i));
        }
    }

    Term[] terms() {
        return terms;
    }

    private Term[] reserve(int size) {
        int had = terms.length;
        if (had < size) {
            terms = Arrays.copyOf(terms, size + had / 4);
            for (int t = had; t < terms.length; t++) {
                terms[t] = new Term();
            }
        }
        return terms;
    }
}
