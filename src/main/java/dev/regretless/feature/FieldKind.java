package dev.regretless.feature;

/** How a field's values become features. */
public enum FieldKind {
    /** Text is a category. A number is two: a fine one and its order of magnitude. */
    AUTO,
    /** The text of the value. */
    CATEGORY,
    /** The number as it is. */
    NUMERIC,
    /** The number, standardised by its running mean and variance. */
    SCALED,
    /** Dropped. */
    IGNORE;

    /** Whether its values must be numbers, which multiply a weight. */
    public boolean isLinear() {
        return this == NUMERIC || this == SCALED;
    }
}
