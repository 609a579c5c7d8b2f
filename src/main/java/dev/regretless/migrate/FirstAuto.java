package dev.regretless.migrate;

import dev.regretless.feature.Tags;
import dev.regretless.learn.BaseRate;
import dev.regretless.learn.Coordinates;
import dev.regretless.learn.auto.Auto;
import dev.regretless.state.StateReader;
import dev.regretless.table.Halves;
import dev.regretless.table.Slot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.stream.LongStream;

/**
 * Revision 1 of {@code auto}, which was a linear model alone. It becomes the linear model of today's, whose crosses and
 * factors start empty. The two have the same Bayesian filters, counts and drift tests. Revision 1 had a slow and a fast
 * gradient descent, and today's one is nearer the fast, so the slow one is dropped.
 */
final class FirstAuto {
    static final int MAX_FIELDS = 128;

    /** The words of today's filter of the fields that have been learned. */
    private static final int FILTER_WORDS = 512;

    /** With this dither, a number is rounded to the nearest. */
    private static final long NEAREST = 1L << 31;

    private FirstAuto() {}

    static void read(StateReader in, Auto into, boolean intercept) throws IOException {
        long examples = in.getTotal();
        long features = in.getTotal();
        double featuresPerRow = in.getSum();
        double baseInformation = in.getSum();
        boolean era = in.getBoolean();
        double sinceEraBegan = in.getSum();
        double[] driftTest = in.getDoubles(3);
        var baseRate = new BaseRate(0);
        baseRate.read(in);
        Coordinates coordinates = new Coordinates(MAX_FIELDS).read(in);
        var fields = new ArrayList<FirstAutoField>();
        while (fields.size() < MAX_FIELDS) {
            fields.add(FirstAutoField.read(in));
        }
        FirstAutoBlend blend = FirstAutoBlend.read(in, coordinates.size());
        in.prepend(out -> {
            out.putLong(examples);
            out.putLong(features);
            out.putDoubles(new double[] {(double) examples * baseInformation / 4, featuresPerRow, baseInformation});
            out.putDoubles(driftTest);
            out.putDouble(sinceEraBegan);
            out.putBoolean(era);
            baseRate.write(out);
            out.putDouble(intercept ? baseRate.logOdds() : 0);
            coordinates.write(out);
            // The filter is asked only once fields share coordinates, and revision 1 then scored every field.
            LongStream.range(0, FILTER_WORDS).forEach(word -> out.putLong(coordinates.size() == MAX_FIELDS ? -1 : 0));
            for (int c = 0; c < coordinates.size(); c++) {
                long owner = coordinates.owner(c);
                boolean category = owner == (int) owner && Tags.form((int) owner) == Tags.CATEGORY;
                blend.scaleLevelInput(c, fields.get(c).write(out, category));
            }
            blend.write(out);
        });
        into.readLinear(in, examples, FirstAuto::readSlot);
    }

    /** A slot had six pairs of doubles. Each but the first, the slow descent, becomes one word of today's slot. */
    private static void readSlot(StateReader in, Slot into) throws IOException {
        in.getDoubles(2);
        long descent = readPair(in, NEAREST);
        long narrow = readPair(in, NEAREST);
        long wide = readPair(in, NEAREST);
        long counts = readPair(in, NEAREST);
        long history = readPair(in, 0);
        long[] words = {narrow, wide, descent, counts, history};
        for (int word = 0; word < words.length; word++) {
            StateReader.require(Halves.areFinite(words[word]), "a feature has a number that is not finite");
            into.setBits(word, words[word]);
        }
    }

    private static long readPair(StateReader in, long dither) throws IOException {
        return Halves.of(in.getDouble(), in.getDouble(), dither);
    }
}
