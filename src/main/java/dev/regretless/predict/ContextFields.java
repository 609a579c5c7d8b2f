package dev.regretless.predict;

import dev.regretless.feature.Features;
import dev.regretless.feature.Hashes;
import dev.regretless.feature.Tags;

/** The fields of an auction's context, which tell whether a candidate can be scored apart from it. */
final class ContextFields {
    private static final int PREFIX_BITS = 11;

    private final Features context;

    /** The top bits of the fields, which rule out nearly every other field with no search. */
    private final long[] prefixes = new long[(1 << PREFIX_BITS) / Long.SIZE];

    ContextFields(Features context) {
        this.context = context;
        for (int i = 0; i < context.size(); i++) {
            prefixes[prefix(context.tag(i)) / Long.SIZE] |= 1L << prefix(context.tag(i));
        }
    }

    /** Whether a range of features has any of the fields. */
    boolean overlap(Features x, int from, int to) {
        for (int i = from; i < to; i++) {
            int prefix = prefix(x.tag(i));
            if (((prefixes[prefix / Long.SIZE] >>> prefix) & 1) != 0 && has(Tags.field(x.tag(i)))) {
                return true;
            }
        }
        return false;
    }

    private boolean has(int field) {
        for (int i = 0; i < context.size(); i++) {
            if (Tags.field(context.tag(i)) == field) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns a hash of the fields of a row's features, whatever their order and values. A magnitude is left out, since
     * it comes only with a category.
     */
    static long hashOf(Features x) {
        long sum = 1;
        for (int i = 0; i < x.size(); i++) {
            sum += Tags.form(x.tag(i)) == Tags.MAGNITUDE ? 0 : Hashes.pair(Tags.field(x.tag(i)), 0);
        }
        return sum;
    }

    private static int prefix(int tag) {
        return tag >>> (Integer.SIZE - PREFIX_BITS);
    }
}
