package dev.regretless.predict;

import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.RowBlock;
import dev.regretless.input.InvalidInputException;
import dev.regretless.learn.MeanValue;
import dev.regretless.learn.SharedContext;
import dev.regretless.learn.SharedContext.Folded;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Scores one auction's candidates, for one thread. The service, sidecars and the client all use it.
 *
 * <p>The context is folded once, and so are the candidates, a block at a time; see {@link SharedContext}. A {@link
 * KeptCandidate} brings its sums from an earlier auction, unless the model's settings have crosses, whose terms are
 * features of the candidate that depend on the context. A candidate that has a field of the context too is scored as
 * one whole row, since their features may have to be summed.
 */
public final class AuctionScorer {
    /** A block is folded once it has this many features, while its slots still fit the nearest cache. */
    private static final int BLOCK_FEATURES = 160;

    private static final int BLOCK_ROWS = 32;

    private static final double[] NO_FACTORS = new double[BLOCK_ROWS];

    /** So many forms of kept candidates are remembered to fit the context. It is a power of two. */
    private static final int FORMS = 8;

    private final Predictor predictor;
    private final Object weights;
    private final CandidateRows rows;

    /** 0 for the serving model, from 1 for the models of outcomes, and after those for challengers. */
    private final int model;

    /** These are there for a model of outcomes that has learned a value. */
    private final @Nullable MeanValue values;

    private final double contextValue;
    private final double[] valueFactors;
    private final RowExpander expander;
    private final FeatureHasher hasher;
    private final Features context;
    private final Features standardised;
    private final ContextFields contextFields;
    private final SharedContext shared;
    private final Features row = new Features(0);
    private final Features own = new Features(0);
    private final long[] fittingForms = new long[FORMS];

    /**
     * The candidates that wait to be folded, with their places in the auction, and those of them that keep their sums.
     */
    private final RowBlock block = new RowBlock(0);

    private final int[] places = new int[BLOCK_ROWS];
    private final long[] forms = new long[BLOCK_ROWS];
    private final @Nullable KeptCandidate[] keepers = new KeptCandidate[BLOCK_ROWS];
    private final Folded[] justFolded = new Folded[BLOCK_ROWS];

    /** Null for a candidate that has been scored whole. */
    private final @Nullable Folded[] folded;

    private final double[] logits;

    /** Empty unless the auction explores. */
    private final double[] variances;

    private boolean ignoresMore;
    private int added;
    private long work;

    /**
     * The context is sorted in place. {@code hasher} must be from the pool of the state's predictor, if candidates are
     * kept.
     */
    public AuctionScorer(ServingState state, Features context, FeatureHasher hasher, int candidates, boolean explore) {
        this(
                state,
                context,
                new CandidateRows(state.predictor().hashers(), hasher),
                candidates,
                explore,
                state.place(),
                null);
        if (explore && !predictor.settings().type().explores()) {
            throw new InvalidInputException("explore", "needs a learner with variances, which auto and bayes have");
        }
    }

    /** Returns a scorer of the same auction for a child of this model, which reads the rows as this one hashes them. */
    AuctionScorer forOutcome(ServingState child, int place) {
        if (model > 0
                && !child.predictor()
                        .settings()
                        .features()
                        .canUseRowsOf(predictor.settings().features())) {
            throw new InvalidInputException("with", "names a model that cannot read rows as this challenger does");
        }
        Features ownContext = child.predictor().selected(context);
        var scorer = new AuctionScorer(
                child,
                ownContext,
                rows,
                logits.length,
                variances.length > 0,
                place,
                child.predictor().values());
        scorer.ignoresMore = !child.predictor()
                .settings()
                .features()
                .fields()
                .equals(predictor.settings().features().fields());
        return scorer;
    }

    private AuctionScorer(
            ServingState state,
            Features context,
            CandidateRows rows,
            int candidates,
            boolean explore,
            int model,
            @Nullable MeanValue values) {
        this.predictor = state.predictor();
        this.rows = rows;
        this.model = model;
        this.values = values;
        this.valueFactors = new double[values == null ? 0 : candidates];
        this.weights = state.weights();
        this.folded = new Folded[candidates];
        this.logits = new double[candidates];
        this.variances = new double[explore ? candidates : 0];
        this.expander = predictor.expander();
        this.hasher = rows.hasher();
        this.context = context;
        hasher.finish(context, false);
        this.contextValue = values == null ? Double.NaN : values.of(context);
        this.contextFields = new ContextFields(context);
        this.standardised = predictor.standardises() ? predictor.standardise(context.copy()) : context;
        var common = new Features(context.size() + 1);
        common.set(standardised);
        this.shared = predictor.scorer().sharing(expander.addIntercept(common));
    }

    /** Takes the next candidate, whose own features are a range of {@code x}, in any order. */
    public void add(Features x, int from, int to) {
        try {
            add(x, from, to, null, 0);
        } catch (InvalidInputException e) {
            throw e.at("candidate", added + 1L);
        }
    }

    /** Takes the next candidate. */
    public void add(KeptCandidate candidate) {
        KeptCandidate.Sums kept = candidate.sums(model);
        if (kept != null && isCurrent(kept) && fittingForms[(int) kept.fields() & (FORMS - 1)] == kept.fields()) {
            addKept(kept);
        } else {
            addByItsRow(candidate, kept);
        }
    }

    private void addKept(KeptCandidate.Sums kept) {
        if (values != null) {
            valueFactors[added] = kept.valueFactor();
        }
        folded[added++] = kept.folded();
    }

    @SuppressWarnings("ReferenceEquality") // It is a token.
    private boolean isCurrent(KeptCandidate.Sums kept) {
        return kept.weights() == weights && shared.canUse(kept.folded());
    }

    private void addByItsRow(KeptCandidate candidate, KeptCandidate.@Nullable Sums kept) {
        try {
            Features x = rows.of(candidate);
            // Another of its form may have a magnitude beside each feature.
            boolean fits = !expander.hasCrosses()
                    && 2 * x.size() + context.size() <= hasher.limits().features();
            if (fits && kept != null && isCurrent(kept) && !contextFields.overlap(x, 0, x.size())) {
                fittingForms[(int) kept.fields() & (FORMS - 1)] = kept.fields();
                addKept(kept);
            } else {
                boolean keeps = fits && candidate.isReused();
                add(x, 0, x.size(), keeps ? candidate : null, keeps ? ContextFields.hashOf(x) : 0);
            }
        } catch (InvalidInputException e) {
            throw e.at("candidate", added + 1L);
        }
    }

    private void add(Features x, int from, int to, @Nullable KeptCandidate keeper, long form) {
        if (ignoresMore) {
            own.clear();
            own.addRange(x, from, to);
            Features selected = predictor.selected(own);
            addSelected(selected, 0, selected.size(), keeper, form);
        } else {
            addSelected(x, from, to, keeper, form);
        }
    }

    private void addSelected(Features x, int from, int to, @Nullable KeptCandidate keeper, long form) {
        if (!predictor.settings().type().rows().takesAnyRow() || contextFields.overlap(x, from, to)) {
            scoreWholeRow(x, from, to);
        } else {
            places[block.rows()] = added;
            keepers[block.rows()] = keeper;
            forms[block.rows()] = form;
            addToBlock(x, from, to);
        }
        added++;
        if (block.rows() == BLOCK_ROWS || block.features().size() >= BLOCK_FEATURES) {
            foldBlock();
        }
    }

    /** Returns the scores, once every candidate has been added. There is a bid for each, or none. */
    public Ranking rank(double[] bids) {
        foldBlock();
        shared.score(folded, logits, variances);
        predictor.serve(logits);
        return new Ranking(logits, variances, bids);
    }

    /** Returns the mean value of each candidate's conversions, which is NaN if the model has learned none. */
    IntToDoubleFunction meanValues() {
        double base = contextValue;
        double[] factors = valueFactors;
        return candidate -> Double.isNaN(base) ? base : base * factors[candidate];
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

    private void foldBlock() {
        if (block.rows() > 0) {
            shared.fold(block, justFolded);
            double[] factors = values == null ? NO_FACTORS : values.factorsOf(block);
            for (int r = 0; r < block.rows(); r++) {
                folded[places[r]] = justFolded[r];
                if (values != null) {
                    valueFactors[places[r]] = factors[r];
                }
                KeptCandidate keeper = keepers[r];
                if (keeper != null) {
                    keeper.keep(new KeptCandidate.Sums(model, weights, forms[r], justFolded[r], factors[r], null));
                }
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
        if (values != null) {
            valueFactors[added] = values.of(row) / contextValue;
        }
        logits[added] = predictor.learnerLogit(row);
        if (variances.length > 0) {
            own.clear();
            own.addRange(x, from, to);
            hasher.finish(own, false);
            variances[added] = predictor.scorer().variance(predictor.standardise(own));
        }
    }
}
