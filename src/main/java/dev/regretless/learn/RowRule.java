package dev.regretless.learn;

import dev.regretless.feature.FeatureSettings;
import dev.regretless.feature.Features;
import dev.regretless.feature.FieldKind;

/** Which rows a learner can take. Nearly every learner takes {@link #ANY}, for which these defaults stand. */
public interface RowRule {
    RowRule ANY = new RowRule() {};

    /** A learner that does not must see each row whole, and cannot learn rows that were logged for another. */
    default boolean takesAnyRow() {
        return true;
    }

    /** Refuses a sorted row that the learner cannot take. */
    default void check(Features x) {}

    /** Refuses settings under which the learner could take no row. */
    default void check(FeatureSettings features) {}

    /** The kind of a field that the settings do not name. */
    default FieldKind defaultKind() {
        return FieldKind.AUTO;
    }

    default boolean defaultIntercept() {
        return true;
    }
}
