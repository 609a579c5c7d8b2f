package dev.regretless.client;

import dev.regretless.predict.Ranking;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The result of an auction that was scored in this process. Most callers read only the first few, so the rest are
 * sorted, and each prediction is made, when they are asked for. It cannot be changed.
 */
final class Ranked extends AbstractList<Prediction> implements RandomAccess {
    private static final int FIRST_FEW = 5;

    private final List<Candidate> candidates;
    private final Ranking ranking;
    private final int size;
    private final long version;
    private final boolean warm;
    private final int[] first;
    private volatile int @Nullable [] all;

    Ranked(List<Candidate> candidates, Ranking ranking, int top, long version, boolean warm) {
        this.candidates = candidates;
        this.ranking = ranking;
        this.size = Math.min(top, candidates.size());
        this.version = version;
        this.warm = warm;
        this.first = ranking.best(Math.min(top, FIRST_FEW));
    }

    @Override
    public Prediction get(int place) {
        int[] order = Objects.checkIndex(place, size) < first.length ? first : all;
        if (order == null) {
            order = ranking.best(size);
            all = order;
        }
        return new Prediction(candidates.get(order[place]), ranking.probability(order[place]), version, warm);
    }

    @Override
    public int size() {
        return size;
    }
}
