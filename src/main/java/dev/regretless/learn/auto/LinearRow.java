package dev.regretless.learn.auto;

import dev.regretless.learn.math.Logistic;

/** One row as the {@link LinearModel} reads it: a {@link Term} for each feature, and their sums. For one thread. */
final class LinearRow extends LinearSums {
    private final LinearModel model;
    private Term[] terms = new Term[0];
    private int[] places = new int[0];
    private double[] numbers = new double[0];
    private double[] values = new double[0];
    private int firstNumber;
    private int from;
    private int to;

    LinearRow(LinearModel model) {
        this.model = model;
    }

    /** Returns the term of a feature, which is named by its position in the arrays that the row was read from. */
    Term term(int feature) {
        return terms[places[feature]];
    }

    /** Returns a feature's value as it was sent. */
    double number(int feature) {
        return numbers[firstNumber + feature];
    }

    /** Returns a feature's value without its unit. It is 0 for an unknown field. */
    double value(int feature) {
        return values[feature - from];
    }

    int from() {
        return from;
    }

    int to() {
        return to;
    }

    /** Becomes a range of features, given their terms' places, and their values from {@code first} on. */
    void read(Term[] folded, int[] termPlaces, double[] sent, int first, int start, int end) {
        terms = folded;
        places = termPlaces;
        numbers = sent;
        firstNumber = first;
        from = start;
        to = end;
        values = values.length < end - start ? new double[2 * (end - start)] : values;
        // This loop runs for each feature of each row, so it adds to local variables.
        double[] unitless = values;
        double gradient = 0;
        double narrowMean = 0;
        double narrowSpread = 0;
        double wideMean = 0;
        double wideSpread = 0;
        double fieldTerms = 0;
        for (int i = start; i < end; i++) {
            Term term = folded[termPlaces[i]];
            double x = sent[first + i];
            if (x != 1 || !term.isPlain) {
                fieldTerms += ofNumber(term, x);
                x = term.withoutUnit(x);
            }
            unitless[i - start] = x;
            gradient += x * term.gradientWeight;
            narrowMean += x * term.narrowMean;
            narrowSpread += x * x * term.narrowVariance;
            wideMean += x * term.wideMean;
            wideSpread += x * x * term.wideVariance;
            fieldTerms += x * term.direct;
        }
        this.gradient = gradient;
        this.narrowMean = narrowMean;
        this.narrowSpread = narrowSpread;
        this.wideMean = wideMean;
        this.wideSpread = wideSpread;
        this.fieldTerms = fieldTerms;
    }

    /**
     * Returns what a linear feature's level adds to the logit. It has no click rate of its own, so its level also
     * stands in for the log-odds, whose weight has a wider prior in the blend.
     */
    private double ofNumber(Term term, double number) {
        if (!term.isKnownNumber()) {
            return 0;
        }
        double[] w = model.weights();
        int at = Inputs.start(term.coordinate);
        return (w[at + Inputs.LOG_ODDS] + w[at + Inputs.LEVEL]) * levelInput(term, number);
    }

    private double levelInput(Term term, double number) {
        return model.rates().levelScale() * model.field(term.coordinate).standardised(Term.levelOf(number));
    }

    /** Puts the blend's inputs in an array of zeros, and returns the part of the score that is not made of them. */
    double fillInputs(double[] inputs, double lag) {
        inputs[Inputs.GRADIENT] = gradient + lag;
        inputs[Inputs.NARROW] = narrowMean * Logistic.moderation(narrowSpread) + lag;
        inputs[Inputs.WIDE] = wideMean * Logistic.moderation(wideSpread) + lag;
        inputs[Inputs.UNMODERATED] = narrowMean + lag;
        double imputed = 0;
        for (int i = from; i < to; i++) {
            Term term = term(i);
            double x = value(i);
            double ofNumber = term.isPlain ? 0 : levelInput(term, number(i));
            int at = Inputs.start(term.coordinate);
            inputs[at + Inputs.PRESENCE] += x;
            inputs[at + Inputs.WIDE_SHARE] += x * term.wideMean;
            inputs[at + Inputs.LOG_ODDS] += x * term.logOdds + ofNumber;
            inputs[at + Inputs.LEVEL] += x * term.levelInput + ofNumber;
            imputed += x * term.imputed;
        }
        return imputed;
    }

    /** Returns a feature's share of the {@link #score}. */
    double share(int feature) {
        Term term = term(feature);
        double[] w = model.weights();
        double narrowWeight = w[Inputs.NARROW] * Logistic.moderation(narrowSpread) + w[Inputs.UNMODERATED];
        return ofNumber(term, number(feature))
                + value(feature)
                        * (term.direct
                                + w[Inputs.GRADIENT] * term.gradientWeight
                                + narrowWeight * term.narrowMean
                                + w[Inputs.WIDE] * Logistic.moderation(wideSpread) * term.wideMean);
    }
}
