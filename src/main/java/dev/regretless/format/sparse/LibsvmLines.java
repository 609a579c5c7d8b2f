package dev.regretless.format.sparse;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.LineReader;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import java.io.InputStream;

/** LIBSVM's {@code label index:value ...} and libffm's {@code label field:index:value ...}, with {@code #} comments. */
public final class LibsvmLines extends LineReader {
    private final FeatureHasher hasher;
    private final boolean needsLabel;

    public LibsvmLines(InputStream text, FeatureHasher hasher, RowKind kind) {
        super(text);
        this.needsLabel = kind == RowKind.EXAMPLE;
        this.hasher = hasher;
    }

    @Override
    protected boolean parse(Example into) {
        int stop = indexOf('#', start, end);
        int from = skipSpace(start);
        int first = from;
        while (from < stop) {
            int to = from;
            while (to < stop && !isSpace(text[to])) {
                to++;
            }
            if (from > first || (!needsLabel && indexOf(':', from, to) < to)) {
                parseFeature(into.features(), from, to);
            } else {
                into.setLabel(Labels.parse(Labels.FIELD, string(from, to)));
            }
            from = skipSpace(to);
        }
        return first < stop;
    }

    private void parseFeature(Features x, int from, int to) {
        int first = indexOf(':', from, to);
        int second = indexOf(':', Math.min(to, first + 1), to);
        int last = second < to ? second : first;
        double value = last < to ? number(last + 1, to) : Double.NaN;
        if (first > from && last < to && Double.isNaN(value) && hasher.isNull(string(last + 1, to))) {
            return;
        } else if (first == from || Double.isNaN(value)) {
            throw invalid("features", from, to, "is not index:value or field:index:value");
        }
        // This names a query, which groups rows for ranking. It cannot be a feature, since their indexes are numbers.
        if (text[from] != 'q' || !string(from, first).equals("qid")) {
            Field field = hasher.field(second < to ? string(from, first) : "");
            try {
                hasher.addNamedValue(x, field, text, second < to ? first + 1 : from, last, value, ValueListener.NAMED);
            } catch (InvalidInputException e) {
                throw e.in(word(from, to));
            }
        }
    }

    @Override
    public Format sourceFormat() {
        return Format.LIBSVM;
    }
}
