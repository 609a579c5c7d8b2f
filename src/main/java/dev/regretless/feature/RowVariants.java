package dev.regretless.feature;

import java.util.Arrays;

/**
 * Reads logged rows for one learner's kinds of fields. The log holds hashes, so while a challenger has other kinds than
 * the model, each row is also hashed with those. Such a <em>variant</em> follows the row's own features. It ends with a
 * mark, whose key is the hash of its kinds and whose value is its size. It is immutable.
 */
public final class RowVariants {
    private static final int MARK = Tags.of(0, Tags.MAGNITUDE);
    private static final int FILTER_BITS = 6;

    private final long kinds;
    private final long tooManyCrossed;
    private final FieldSet ignored;

    private final FieldSet scaled;

    /**
     * The fields of one kind: all but the {@code exceptions} if that is the kind of the others, and else only those.
     *
     * @param filter has the {@link #bit} of each exception, which rules out nearly all other fields with no search
     */
    private record FieldSet(boolean others, int[] exceptions, long filter) {
        static FieldSet of(FeatureSettings settings, FieldKind kind) {
            boolean others = settings.kindOf(FeatureSettings.OTHERS) == kind;
            int[] exceptions = settings.fields().entrySet().stream()
                    .filter(it -> (it.getValue() == kind) != others)
                    .mapToInt(it -> Field.tagOf(it.getKey()))
                    .sorted()
                    .toArray();
            return new FieldSet(
                    others,
                    exceptions,
                    Arrays.stream(exceptions).mapToLong(FieldSet::bit).reduce(0, (all, bit) -> all | bit));
        }

        private static long bit(int tag) {
            return 1L << (tag >>> (Integer.SIZE - FILTER_BITS));
        }

        boolean has(int tag) {
            return ((filter & bit(tag)) != 0 && Arrays.binarySearch(exceptions, Tags.field(tag)) >= 0) != others;
        }

        boolean hasAnyOf(Features x) {
            for (int i = 0, size = isEmpty() ? 0 : x.size(); i < size; i++) {
                if (has(x.tag(i))) {
                    return true;
                }
            }
            return false;
        }

        boolean isEmpty() {
            return !others && exceptions.length == 0;
        }
    }

    public RowVariants(FeatureSettings settings) {
        kinds = settings.hashing();
        tooManyCrossed = Hashes.pair(new Crosses(settings.crosses()).hash(), 1);
        ignored = FieldSet.of(settings, FieldKind.IGNORE);
        scaled = FieldSet.of(settings, FieldKind.SCALED);
    }

    /** Notes in a row that these kinds would have refused it. */
    public void appendRefusal(Features row) {
        row.add(Hashes.pair(kinds, 0), MARK, 0);
    }

    /** Notes in a row that these crosses would have made it, or its request, too large. */
    public void appendTooLarge(Features row) {
        row.add(tooManyCrossed, MARK, 0);
    }

    public boolean isTooLarge(Features logged) {
        return hasNote(logged, tooManyCrossed);
    }

    /** Whether a row has either note. */
    public boolean isRefused(Features logged) {
        return hasNote(logged, Hashes.pair(kinds, 0)) || isTooLarge(logged);
    }

    private static boolean hasNote(Features logged, long key) {
        for (int end = logged.size(); endsInMark(logged, end); end = startOfVariant(logged, end)) {
            if (logged.key(end - 1) == key) {
                return true;
            }
        }
        return false;
    }

    /** Adds a variant that was hashed with these kinds to a row. Both must be sorted. */
    public void append(Features row, Features variant) {
        double offset = row.offset();
        row.addAll(variant);
        row.add(kinds, MARK, variant.size());
        row.setOffset(offset);
        if (row.names() != null && variant.names() != null) {
            row.names().putAll(variant.names());
        }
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
     * Copies the row's variant for these kinds, or else its own features, and returns the copy. The row may have been
     * logged before a change of kinds, so ignored fields are left out, and so are numbers whose scale has changed.
     */
    public Features select(Features logged, Features into) {
        int end = logged.size();
        if (takesAsLogged(logged)) {
            into.set(logged);
            return into;
        }
        while (endsInMark(logged, end) && logged.key(end - 1) != kinds) {
            end = startOfVariant(logged, end);
        }
        boolean found = endsInMark(logged, end);
        into.shareNames(logged);
        into.clear();
        into.setOffset(logged.offset());
        into.setTime(logged.time());
        for (int i = found ? startOfVariant(logged, end) : 0; i < (found ? end - 1 : end); i++) {
            int tag = logged.tag(i);
            boolean rescaled = Tags.isLinear(tag) && scaled.has(tag) != (Tags.form(tag) == Tags.SCALED);
            if (!ignored.has(tag) && !rescaled) {
                into.add(logged.key(i), logged.tag(i), logged.value(i));
            }
        }
        return into;
    }

    /** Whether {@link #select} would only copy a row. It then has no scaled feature. */
    public boolean takesAsLogged(Features logged) {
        return !endsInMark(logged, logged.size())
                && scaled.isEmpty()
                && !hasScaled(logged)
                && !ignored.hasAnyOf(logged);
    }

    private static boolean hasScaled(Features x) {
        // Only that form has both of its bits set.
        int both = 0;
        for (int i = 0; i < x.size(); i++) {
            both |= x.tag(i) & (x.tag(i) >> 1);
        }
        return (both & 1) != 0;
    }

    private static boolean endsInMark(Features x, int end) {
        return end > 0 && x.tag(end - 1) == MARK && x.value(end - 1) >= 0 && x.value(end - 1) < end;
    }

    private static int startOfVariant(Features x, int end) {
        return end - 1 - (int) x.value(end - 1);
    }
}
