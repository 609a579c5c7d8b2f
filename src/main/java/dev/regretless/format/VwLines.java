package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.InvalidInputException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Vowpal Wabbit text.
 *
 * <pre>
 * line    = [label [weight [base]]] ['tag] { "|" [namespace[":" scale]] { " " feature } }
 * feature = name | name ":" number | name ":" text | ":" number
 * </pre>
 */
final class VwLines extends LineReader {
    private final FeatureHasher hasher;
    /** The namespaces of the line before, in order. Lines mostly repeat them, and then no string is made. */
    private final List<Namespace> namespaces = new ArrayList<>();

    private record Namespace(byte[] name, Field field) {}

    VwLines(InputStream text, FeatureHasher hasher) {
        super(text);
        this.hasher = hasher;
    }

    @Override
    boolean parse(Example into) {
        int pipe = indexOf('|', start, end);
        parseHead(into, pipe);
        for (int count = 0; pipe < end; count++) {
            pipe = parseNamespace(into.features(), pipe + 1, count);
        }
        return true;
    }

    private void parseHead(Example into, int pipe) {
        int words = 0;
        int from = skipSpace(start);
        while (from < pipe) {
            int to = wordEnd(from);
            boolean touchesPipe = to == pipe && pipe < end;
            if (text[from] == '\'' || touchesPipe) {
                if (words == 0 && text[from] != '\'' && Labels.isLabel(string(from, to))) {
                    throw invalid(
                            Labels.FIELD, from, to, "touches the pipe, which makes it a tag; put a space after it");
                }
                if (skipSpace(to) < pipe) {
                    throw invalid("tag", from, to, "must come last before the pipe");
                }
                return;
            }
            switch (words++) {
                case 0 -> into.setLabel(Labels.parse(Labels.FIELD, string(from, to)));
                case 1 -> parseNumber("weight", from, to, weight -> hasher.setWeight(into, weight));
                case 2 ->
                    parseNumber(
                            "base",
                            from,
                            to,
                            base -> into.features().setOffset(hasher.checked(hasher.field("base"), base)));
                default -> throw invalid(Labels.FIELD, from, to, "is one word too many; is a pipe missing?");
            }
            from = skipSpace(to);
        }
    }

    private void parseNumber(String field, int from, int to, DoubleConsumer use) {
        double value = required(field, from, to);
        try {
            use.accept(value);
        } catch (InvalidInputException e) {
            throw e.in(word(from, to));
        }
    }

    /** Reads from just after a pipe, and returns where the next pipe or the line's end is. */
    private int parseNamespace(Features x, int nameFrom, int count) {
        int to = wordEnd(nameFrom);
        int nameTo = indexOf(':', nameFrom, to);
        Field field = namespace(nameFrom, nameTo, count);
        double scale = nameTo < to ? required(field.name(), nameTo + 1, to) : 1;
        int unnamed = 0;
        for (int from = skipSpace(to); from < end && text[from] != '|'; from = skipSpace(to)) {
            int colon = nameEnd(from);
            to = text[colon] == ':' ? wordEnd(colon) : colon;
            double value = colon == to || field.kind() == FieldKind.CATEGORY ? Double.NaN : number(colon + 1, to);
            if (Double.isNaN(value) && colon < to && field.kind().isLinear()) {
                throw invalid(field.name(), from, to, "has no finite number after its colon");
            }
            try {
                if (Double.isNaN(value)) {
                    hasher.addWord(x, field, text, from, to, scale);
                } else if (colon > from) {
                    hasher.addNamedValue(x, field, text, from, colon, scale * value);
                } else {
                    // The first value with no name is the same feature as a numeric field in JSON.
                    byte[] position = (unnamed++ == 0 ? "" : ":" + unnamed).getBytes(UTF_8);
                    hasher.addNamedValue(x, field, position, 0, position.length, scale * value);
                }
            } catch (InvalidInputException e) {
                throw e.in(word(from, to));
            }
        }
        return skipSpace(to);
    }

    private Field namespace(int from, int to, int count) {
        if (count < namespaces.size()) {
            Namespace known = namespaces.get(count);
            if (Arrays.equals(known.name, 0, known.name.length, text, from, to)) {
                return known.field;
            }
            namespaces.subList(count, namespaces.size()).clear();
        }
        Field field = hasher.field(string(from, to));
        if (count == namespaces.size() && count < Short.MAX_VALUE) {
            namespaces.add(new Namespace(Arrays.copyOfRange(text, from, to), field));
        }
        return field;
    }

    private double required(String field, int from, int to) {
        double value = number(from, to);
        if (Double.isNaN(value)) {
            throw invalid(field, from, to, "is not a finite number");
        }
        return value;
    }

    private int wordEnd(int from) {
        int at = nameEnd(from);
        while (text[at] == ':') {
            at = nameEnd(at + 1);
        }
        return at;
    }

    /** Where the next space, pipe or colon is, or the line's end. Most names are found in one step of 16 bytes. */
    private int nameEnd(int from) {
        int at = from;
        while (true) {
            int low = stop(at);
            int length = low + (stop(at + Long.BYTES) & -(low / Long.BYTES));
            at += length;
            byte found = text[at];
            if (found == ' ' || found == '|' || found == ':' || found == '\t' || at == end) {
                return at;
            }
            at++;
        }
    }

    private int stop(int at) {
        long eight = Bytes.eight(text, at);
        return Bytes.first(Bytes.below(eight, ' ' + 1) | Bytes.equal(eight, '|') | Bytes.equal(eight, ':'));
    }

    @Override
    public boolean countsAreLinear() {
        return true;
    }

    @Override
    public Format sourceFormat() {
        return Format.VW;
    }
}
