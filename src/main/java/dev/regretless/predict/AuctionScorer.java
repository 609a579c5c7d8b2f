package dev.regretless.predict;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.feature.Tags;
import dev.regretless.input.InvalidInputException;
import dev.regretless.learn.Scorer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Scores one auction's candidates, for one thread. The context is worked out once, and the candidates are scored a
 * block at a time. A candidate that has a field of the context too is scored as one whole row, since their features may
 * have to be summed.
 */
public final class AuctionScorer {
    private static final int PREFIX_BITS = 12;

    /** A block is scored once it has this many features, while its slots still fit the nearest cache. */
    private static final int BLOCK_FEATURES = 160;

    /** When exploring, up to this much is added to each logit at random, so that candidates that tie take turns. */
    private static final double TIE_BREAK = 1e-9;

    private final Predictor predictor;
    private final RowExpander expander;
    private final boolean wholeRows;
    private final FeatureHasher hasher;
    private final boolean explore;
    private final long draw = ThreadLocalRandom.current().nextLong();
    private final Features context;
    private final Features standardised = new Features();
    private final Features row = new Features();
    private final Features own = new Features();
    private final RowBlock block = new RowBlock(3 * BLOCK_FEATURES / 2);
    private final int[] contextFields;

    /** The top bits of the context's fields, which rule out nearly every other field with no search. */
    private final long[] contextPrefixes = new long[(1 << PREFIX_BITS) / Long.SIZE];

    private final Scorer.Candidates shared;
    private final double[] logits;
    private final double[] noises;

    /** How many candidates come before those in the block. */
    private int scored;

    private long work;

    AuctionScorer(Predictor predictor, Features context, FeatureHasher hasher, int candidates, boolean explore) {
        this.logits = new double[candidates];
        this.noises = new double[candidates];
        this.predictor = predictor;
        this.expander = predictor.expander();
        this.wholeRows = explore || !predictor.settings().type().rows().takesAnyRow();
        this.hasher = hasher;
        this.explore = explore;
        this.context = context;
        hasher.finish(context, false);
        contextFields = new int[context.size()];
        Arrays.setAll(contextFields, i -> Tags.field(context.tag(i)));
        Arrays.sort(contextFields);
        for (int field : contextFields) {
            contextPrefixes[prefix(field) / Long.SIZE] |= 1L << prefix(field);
        }
        standardised.set(context);
        var common = new Features();
        common.set(predictor.standardise(standardised));
        shared = predictor.scorer().sharing(expander.addIntercept(common));
    }

    /** Takes the next candidate, whose own features are a range of {@code x}, in any order. */
    public void add(Features x, int from, int to) {
        try {
            if (wholeRows || overlaps(x, from, to)) {
                scoreBlock();
                scoreWholeRow(x, from, to);
            } else {
                addToBlock(x, from, to);
            }
        } catch (InvalidInputException e) {
            throw e.at("candidate", scored + block.rows() + 1L);
        }
    }

    /** Returns the scores, once every candidate has been added. There is a bid for each, or none. */
    public Ranking rank(double[] bids) {
        scoreBlock();
        return new Ranking(logits, noises, bids);
    }

    private void addToBlock(Features x, int from, int to) {
        if (predictor.standardises()
                || expander.hasCrosses()
                || to - from + context.size() > hasher.limits().features()) {
            own.clear();
            own.addRange(x, from, to);
            hasher.finish(own, false);
            block.add(crossed(predictor.standardise(own)));
        } else {
            hasher.appendSorted(x, from, to, block.features());
            block.endRow();
        }
        if (block.features().size() >= BLOCK_FEATURES) {
            scoreBlock();
        }
    }

    /** Adds the configured crosses to a candidate's features, those with the context's too. */
    private Features crossed(Features x) {
        if (expander.hasCrosses() || x.size() + context.size() > hasher.limits().features()) {
            row.set(standardised);
            row.addAll(x);
            work += hasher.checkSize(row);
            int plain = row.size();
            expander.cross(row);
            x.addRange(row, plain, row.size());
        }
        return x;
    }

    private void scoreBlock() {
        if (block.rows() > 0) {
            shared.logits(block, logits, scored);
            for (int end = scored + block.rows(); scored < end; scored++) {
                logits[scored] = predictor.served(logits[scored]);
            }
            block.clear();
        }
    }

    /** The features so far of the rows that had to be built whole. */
    public long work() {
        return work;
    }

    private void scoreWholeRow(Features x, int from, int to) {
        row.set(context);
        row.addRange(x, from, to);
        work += predictor.finish(row, hasher);
        logits[scored] = predictor.logit(row);
        noises[scored++] = explore
                ? predictor.scorer().noise(row, draw)
                        + ThreadLocalRandom.current().nextDouble(TIE_BREAK)
                : 0;
    }

    private boolean overlaps(Features x, int from, int to) {
        for (int i = from; i < to; i++) {
            int field = Tags.field(x.tag(i));
            if (((contextPrefixes[prefix(field) / Long.SIZE] >>> prefix(field)) & 1) != 0
                    && Arrays.binarySearch(contextFields, field) >= 0) {
                return true;
            }
        }
        return false;
    }

    private static int prefix(int field) {
        return field >>> (Integer.SIZE - PREFIX_BITS);
    }
}
