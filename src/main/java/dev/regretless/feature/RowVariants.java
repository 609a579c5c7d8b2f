package dev.regretless.feature;

import java.util.Arrays;

/**
 * Reads logged rows for one learner's kinds of fields. The log holds hashes, so while a challenger has other kinds than
 * the model, each row is also hashed with those. Such a <em>variant</em> follows the row's own features. It ends with a
 * mark, whose key is the hash of its kinds and whose value is its size. It is immutable.
 */
public final class RowVariants {
    private static final int MARK = Tags.of(0, Tags.MAGNITUDE);

    private final long kinds;
    private final boolean ignoresOthers;

    /** The fields that are ignored while the others are not, or the reverse. They are sorted. */
    private final int[] exceptions;

    public RowVariants(FeatureSettings settings) {
        kinds = settings.kindsHash();
        ignoresOthers = settings.kindOf(FeatureSettings.OTHERS) == FieldKind.IGNORE;
        exceptions = settings.fields().entrySet().stream()
                .filter(it -> (it.getValue() == FieldKind.IGNORE) != ignoresOthers)
                .mapToInt(it -> Field.tagOf(it.getKey()))
                .sorted()
                .toArray();
    }

    /** Adds a variant that was hashed with these kinds to a row. Both must be sorted. */
    public void append(Features row, Features variant) {
        double offset = row.offset();
        row.addAll(variant);
        row.add(kinds, MARK, variant.size());
        row.setOffset(offset);
    }

    /** Returns how many features a logged row has before its variants. */
    public static int ownSize(Features logged) {
        int end = logged.size();
        while (endsInMark(logged, end)) {
            end = startOfVariant(logged, end);
        }
        return end;
    }

    /**
     * Copies the row's variant for these kinds, or else its own features, and returns the copy. Ignored fields are left
     * out, since the row may have been logged before they were ignored.
     */
    public Features select(Features logged, Features into) {
        int end = logged.size();
        if (!endsInMark(logged, end) && !ignoresOthers && exceptions.length == 0) {
            into.set(logged);
            return into;
        }
        while (endsInMark(logged, end) && logged.key(end - 1) != kinds) {
            end = startOfVariant(logged, end);
        }
        boolean found = endsInMark(logged, end);
        into.clear();
        into.setOffset(logged.offset());
        for (int i = found ? startOfVariant(logged, end) : 0; i < (found ? end - 1 : end); i++) {
            if ((Arrays.binarySearch(exceptions, Tags.field(logged.tag(i))) >= 0) == ignoresOthers) {
                into.add(logged.key(i), logged.tag(i), logged.value(i));
            }
        }
        return into;
    }

    private static boolean endsInMark(Features x, int end) {
        return end > 0 && x.tag(end - 1) == MARK && x.value(end - 1) >= 0 && x.value(end - 1) < end;
    }

    private static int startOfVariant(Features x, int end) {
        return end - 1 - (int) x.value(end - 1);
    }
}
