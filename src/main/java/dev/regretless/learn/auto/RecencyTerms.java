package dev.regretless.learn.auto;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.table.FeatureTable;
import dev.regretless.table.Slots;

/** Turns the {@link History} of a row's values into categories, which are added to the row. For one thread. */
final class RecencyTerms {
    private final FeatureTable table;
    private final CrossSet tracks;
    private final CrossTerms pairs;
    private final Features keys = new Features();
    private final Slots slots = new Slots();
    private final double[] aspects = new double[History.ASPECTS];

    RecencyTerms(FeatureTable table, CrossSet tracks) {
        this.table = table;
        this.tracks = tracks;
        this.pairs = new CrossTerms(tracks, 1);
    }

    CrossSet tracks() {
        return tracks;
    }

    /** Returns the tag of an aspect of a place's track. Those below are the tags of crosses. */
    static int tagOf(int place, int aspect) {
        return CrossSet.tagOf(CrossSet.PLACES + place * History.ASPECTS + aspect);
    }

    static long keyOf(CrossSet tracks, int place, int aspect, long bin) {
        return Hashes.pair(Hashes.pair(tracks.side(2 * place), tracks.side(2 * place + 1)) + aspect, bin);
    }

    /** Returns the place whose terms have this tag. It is negative for any other feature. */
    static int placeOf(int tag) {
        return CrossSet.isFound(tag) ? Math.floorDiv(CrossSet.placeOf(tag) - CrossSet.PLACES, History.ASPECTS) : -1;
    }

    /** Returns the keys of the histories that a range of {@code x} has. The next call overwrites them. */
    Features keys(Features x, int from, int to) {
        keys.clear();
        pairs.addTerms(x, from, to, keys);
        return keys;
    }

    /** Adds the terms of a range of {@code x}, as they are at a time. */
    void addTerms(Features x, int from, int to, long time, RecencyClock.Reading clock, Features into) {
        table.find(keys(x, from, to), slots);
        for (int i = 0; i < keys.size(); i++) {
            int place = CrossSet.placeOf(keys.tag(i));

            History.read(slots.of(i), time, clock, aspects);
            for (int aspect = 0; aspect < aspects.length; aspect++) {
                into.add(keyOf(tracks, place, aspect, History.bin(aspects, aspect)), tagOf(place, aspect), 1);
            }
        }
    }
}
