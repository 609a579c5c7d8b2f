package dev.regretless.format.sparse;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.ShortWords;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.LineReader;
import dev.regretless.format.text.Bytes;
import dev.regretless.input.InvalidInputException;
import java.io.InputStream;
import java.util.function.DoubleConsumer;

/**
 * Vowpal Wabbit text.
 *
 * <pre>
 * line    = [label [weight [base]]] ['tag] { "|" [namespace[":" scale]] { " " feature } }
 * feature = name | name ":" number | name ":" text | ":" number
 * </pre>
 */
public final class VwLines extends LineReader {
    /** Names the base in an error. It is no field of the model, so it does not come from the hasher. */
    private static final Field BASE = new Field("base", 0, FieldKind.NUMERIC);

    private final FeatureHasher hasher;

    private final ShortWords words;

    /** How many values with no name the current namespace has had. */
    private int unnamed;

    public VwLines(InputStream text, FeatureHasher hasher) {
        super(text);
        this.hasher = hasher;
        this.words = hasher.shortWords();
    }

    @Override
    protected boolean parse(Example into) {
        int pipe = indexOf('|', start, end);
        parseHead(into, pipe);
        while (pipe < end) {
            pipe = parseNamespace(into.features(), pipe + 1);
        }
        return true;
    }

    private void parseHead(Example into, int pipe) {
        int heads = 0;
        int from = skipSpace(start);
        int tab = indexOf('\t', from, pipe);
        // Vowpal Wabbit drops whatever comes before a tab, where exports put an id. A label there is kept.
        from = tab < pipe
                        && !Labels.isLabel(string(from, wordEnd(from)))
                        && Labels.isLabel(string(skipSpace(tab), wordEnd(skipSpace(tab))))
                ? skipSpace(tab)
                : from;
        while (from < pipe) {
            int to = wordEnd(from);
            boolean touchesPipe = to == pipe && pipe < end;
            if (text[from] == '\'' || touchesPipe) {
                if (heads == 0 && text[from] != '\'' && Labels.isUsualLabel(string(from, to))) {
                    throw invalid(
                            Labels.FIELD, from, to, "touches the pipe, which makes it a tag; put a space after it");
                }
                if (skipSpace(to) < pipe) {
                    throw invalid("tag", from, to, "must come last before the pipe");
                }
                return;
            }
            switch (heads++) {
                case 0 -> into.setLabel(Labels.parse(Labels.FIELD, text, from, to));
                case 1 ->
                    parseNumber(
                            "weight",
                            from,
                            to,
                            weight -> into.setWeight(hasher.limits().checkedWeight(weight)));
                case 2 ->
                    parseNumber(
                            "base",
                            from,
                            to,
                            base -> into.features().setOffset(hasher.limits().checked(BASE, base)));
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
    private int parseNamespace(Features x, int nameFrom) {
        int to = wordEnd(nameFrom);
        int nameTo = indexOf(':', nameFrom, to);
        Field field = hasher.field(text, nameFrom, nameTo);
        double scale = nameTo < to ? required(field.name(), nameTo + 1, to) : 1;
        unnamed = 0;
        byte[] bytes = text;
        boolean plain = scale == 1 && isAscii() && hasher.onlyHashes(x, field);
        while (true) {
            to = plain ? addShortWords(x, field, to) : to;
            int from = to + 1;
            if (!isSpace(bytes[to])) {
                return to;
            }
            to = nameEnd(from);
            if (bytes[to] == ':') {
                to = parseValued(x, field, scale, from, to);
            } else if (to > from) {
                addWord(x, field, scale, from, to);
            }
        }
    }

    /**
     * Adds the words that follow the space at {@code space}, for as long as each is short and has a space after it.
     * Nearly all are such. The two loads that find a word's end are also the input of its hash. Returns where it
     * stopped.
     */
    private int addShortWords(Features x, Field field, int space) {
        byte[] bytes = text;

        int room = bytes[space] == ' ' ? words.roomIn(x) : 0;
        int at = space;
        int count = 0;
        while (count < room) {
            long low = Bytes.eight(bytes, at + 1);
            long high = Bytes.eight(bytes, at + 1 + Long.BYTES);
            long lowStops = stops(low);
            long highStops = stops(high);
            int inLow = Bytes.first(lowStops);
            int twoWords = -(inLow >>> 3);
            int length = inLow + (Bytes.first(highStops) & twoWords);
            if (length == 0 || length == 2 * Long.BYTES || bytes[at + 1 + length] != ' ') {
                break;
            }
            words.set(count++, low & Bytes.before(lowStops), high & Bytes.before(highStops) & twoWords, length);
            at += 1 + length;
        }
        words.addTo(x, field, count);
        return at;
    }

    /** Reads a feature that has a colon, and returns where it ends. */
    private int parseValued(Features x, Field field, double scale, int from, int colon) {
        int to = wordEnd(colon);
        double value = field.kind() == FieldKind.CATEGORY ? Double.NaN : number(colon + 1, to);
        if (Double.isNaN(value)) {
            if (hasher.isNull(string(colon + 1, to))) {
                unnamed += colon == from ? 1 : 0;
                return to;
            } else if (field.kind().isLinear()) {
                throw invalid(field.name(), from, to, "has no finite number after its colon");
            }
            addWord(x, field, scale, from, to);
            return to;
        }
        try {
            if (colon > from && isAscii()) {
                hasher.addNamedValue(x, field, text, from, colon, scale * value, ValueListener.NAMED);
            } else {
                byte[] name =
                        colon > from ? hasher.normalized(string(from, colon)) : FeatureHasher.positionName(unnamed++);
                hasher.addNamedValue(x, field, name, 0, name.length, scale * value, ValueListener.NAMED);
            }
            return to;
        } catch (InvalidInputException e) {
            throw e.in(word(from, to));
        }
    }

    private void addWord(Features x, Field field, double scale, int from, int to) {
        try {
            if (isAscii()) {
                hasher.addWord(x, field, text, from, to, scale);
            } else {
                byte[] word = hasher.normalized(string(from, to));
                if (word.length > 0) {
                    hasher.addWord(x, field, word, 0, word.length, scale);
                }
            }
        } catch (InvalidInputException e) {
            throw e.in(word(from, to));
        }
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
        int at = nextStop(from);
        return text[at] == ' ' ? at : rareNameEnd(at);
    }

    private int rareNameEnd(int firstStop) {
        int at = firstStop;
        while (!(isSpace(text[at]) || text[at] == '|' || text[at] == ':' || at == end)) {
            at = nextStop(at + 1);
        }
        return at;
    }

    /** The first place within 16 bytes that may end a name, or else the one after them. */
    private int nextStop(int from) {
        int low = stop(from);
        return from + low + (stop(from + Long.BYTES) & -(low >>> 3));
    }

    private int stop(int at) {
        return Bytes.first(stops(Bytes.eight(text, at)));
    }

    private static long stops(long eight) {
        return Bytes.belowOrEither(eight, ' ' + 1, '|', ':');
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
