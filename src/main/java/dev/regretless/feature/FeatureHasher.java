package dev.regretless.feature;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns named values into features. Every input format goes through it, so they all agree. For one thread. */
public final class FeatureHasher {

    private static final long TRUE = Hashes.ofValue("true");
    private static final long FALSE = Hashes.ofValue("false");
    private static final long UNNAMED = Hashes.ofValue("");

    /** A composite text may be this many times as long as any other. */
    private static final int COMPOSITE_LENGTHS = 128;

    private final FeatureSettings settings;
    private final FieldCache fields;
    private final NestedFields nested;
    private final CompositeText composite;
    private final NullValues nulls;
    private final Crosses crosses;
    private final InputLimits limits;
    private final PlainValue plain = new PlainValue();
    private final Decimal number = new Decimal();
    private final FeatureSorter sorter = new FeatureSorter();
    private byte[] utf8 = new byte[64];

    private ValueNames.@Nullable Collector values;
    private @Nullable ValueListener listener;
    private EventTimes times = EventTimes.USUAL;

    public FeatureHasher(FeatureSettings settings, InputLimits limits) {
        this.fields = new FieldCache(settings.fields());
        this.crosses = new Crosses(settings.crosses());
        this.limits = limits;
        this.nulls = new NullValues(settings.nulls());
        this.settings = settings;
        this.nested = new NestedFields(this, settings.fields().keySet());
        this.composite = new CompositeText(settings.listSeparators());
    }

    public InputLimits limits() {
        return limits;
    }

    public FeatureSettings settings() {
        return settings;
    }

    public NestedFields nested() {
        return nested;
    }

    public EventTimes times() {
        return times;
    }

    public void readTimesAs(EventTimes reader) {
        times = reader;
    }

    public Field field(String name) {
        Field field = fields.cached(name);
        if (field == null) {
            limits.checkLength(name, name.length());
            field = fields.resolve(name);
        }
        return field;
    }

    /** The same for a name in UTF-8. The array must have 16 bytes from the name's start. */
    public Field field(byte[] text, int from, int to) {
        Field field = fields.cached(text, from, to);
        return field != null ? field : field(new String(text, from, to - from, UTF_8));
    }

    /** From now on, notes the first few hundred fields that are read and that the directory lacks, unless ignored. */
    public void noteNamesMissingFrom(FieldNames directory) {
        fields.noteNamesMissingFrom(directory);
    }

    /** The names that have been noted since {@link #noteNamesMissingFrom} was last called. */
    public FieldNames notedNames() {
        return fields.notedNames();
    }

    /** From now on, gives the text of values to a collector, or to none. */
    public void collectValues(ValueNames.@Nullable Collector collector) {
        values = collector;
    }

    /** From now on, tells a listener of values, or none. */
    public void listen(@Nullable ValueListener next) {
        listener = next;
    }

    /** Whether a field's values are of any use. A reader may pass over those that are not. */
    public boolean reads(Field field) {
        return field.kind() != FieldKind.IGNORE || (listener != null && listener.wants(field));
    }

    /** Whether a text means that there is no value. */
    public boolean isNull(String text) {
        return nulls.has(Hashes.ofValue(text.strip()));
    }

    /** Returns the bytes to hash for a text that may not be ASCII. */
    public byte[] normalized(String text) {
        return normalizedText(text).getBytes(UTF_8);
    }

    /** Returns a text as it is hashed. */
    public String normalizedText(String text) {
        return settings.normalize() ? NormalForm.of(text) : text;
    }

    /** Returns the name of a field that it has read lately, by its {@link Tags#field}, or null. It is slow. */
    public @Nullable String nameOf(int field) {
        return fields.nameOf(field);
    }

    /**
     * Adds a JSON value or a cell in UTF-8, as its field's kind says. Spaces around it are ignored, and an empty or
     * null value adds no feature.
     *
     * @param position its place in a list, or {@link ValueListener#ALONE}. An element is not taken apart, unless it is
     *     a time.
     * @param syntax lenient if the format itself says that this is a number
     */
    public void addValue(Features x, Field field, int position, byte[] text, int from, int to, Decimal.Syntax syntax) {
        if (!onlyHashes(x, field) || (from < to && !plain.read(text, from, to - from))) {
            addAnyElement(x, field, position, text, from, to, syntax);
        } else if (from < to) {
            addPlain(x, field);
        }
    }

    /** The same for a string. */
    public void addValue(Features x, Field field, int position, String text, Decimal.Syntax syntax) {
        if (onlyHashes(x, field) && plain.read(text)) {
            addPlain(x, field);
        } else {
            byte[] bytes = text.getBytes(UTF_8);
            addAnyElement(x, field, position, bytes, 0, bytes.length, syntax);
        }
    }

    /** Adds the value that {@code plain} has just read. */
    private void addPlain(Features x, Field field) {
        if (!nulls.has(plain.hash())) {
            add(x, field, plain.hash(), Tags.CATEGORY, 1);
            if (plain.count() >= 0 && field.kind() == FieldKind.AUTO) {
                addMagnitude(x, field, (double) plain.count());
            }
        }
    }

    private void addAnyElement(
            Features x, Field field, int position, byte[] text, int from, int to, Decimal.Syntax syntax) {
        if (listener != null && listener.wants(field)) {
            listener.accept(field, "", new String(text, from, to - from, UTF_8), position);
        }
        if (field.kind() != FieldKind.IGNORE && from < to) {
            addAnyValue(
                    x,
                    field,
                    copyToBuffer(text, from, to),
                    syntax,
                    field.kind() == FieldKind.TIME ? ValueListener.ALONE : position);
        }
    }

    /** Adds the value that is at the start of {@code utf8}. */
    private void addAnyValue(Features x, Field field, int length, Decimal.Syntax syntax, int position) {
        int to = length;
        int from = 0;
        while (from < to && (utf8[from] == ' ' || utf8[from] == '\t')) {
            from++;
        }
        while (to > from && (utf8[to - 1] == ' ' || utf8[to - 1] == '\t')) {
            to--;
        }
        boolean hasParts = field.kind().isComposite() && position == ValueListener.ALONE;
        limits.checkLength(field.name(), (to - from) / (hasParts ? COMPOSITE_LENGTHS : 1));
        if (from == to || nulls.has(Hashes.ofValue(utf8, from, to))) {
            return;
        } else if (hasParts) {
            addParts(x, field, new String(utf8, from, to - from, UTF_8));
            return;
        }
        int first = x.size();
        boolean linear = field.kind().isLinear();
        if (field.kind() == FieldKind.VECTOR) {
            byte[] name = positionName(position);
            addLinear(x, field, Hashes.ofValue(name, 0, name.length), linearValue(field, from, to));
            recordName(x, first, field, name, 0, name.length);
            return;
        } else if (linear) {
            addLinear(x, field, UNNAMED, linearValue(field, from, to));
        } else {
            addCategories(x, field, from, to, syntax);
        }
        recordName(x, first, field, utf8, from, linear ? from : to);
    }

    private void addParts(Features x, Field field, String text) {
        int position = 0;
        for (String part : composite.parts(field, text, times)) {
            byte[] bytes = part.getBytes(UTF_8);
            addAnyValue(x, field, copyToBuffer(bytes, 0, bytes.length), Decimal.Syntax.STRICT, position++);
        }
    }

    /** The name of a value that has only a position, from 0. The first is the same feature as a numeric field's. */
    public static byte[] positionName(int position) {
        return (position == 0 ? "" : ":" + (position + 1)).getBytes(UTF_8);
    }

    /** Whether a field's values need only be hashed, since nothing listens to them or collects their text. */
    public boolean onlyHashes(Features x, Field field) {
        return (listener == null || !listener.wants(field))
                && (values == null || !values.watches(field))
                && x.names() == null
                && limits.textBytes() >= ShortText.MAX_BYTES
                && (field.kind() == FieldKind.AUTO || field.kind() == FieldKind.CATEGORY);
    }

    /** Returns what adds words as {@link #addWord} would with the value 1, while {@link #onlyHashes}. */
    public ShortWords shortWords() {
        return new ShortWords(nulls, limits);
    }

    /** Adds a category whose text is never read as a number, such as a bare name in Vowpal Wabbit text. */
    public void addWord(Features x, Field field, byte[] text, int from, int to, double value) {
        if (listener != null && listener.wants(field)) {
            listener.acceptWord(field, text, from, to);
        }
        if (field.kind() == FieldKind.IGNORE) {
            return;
        }
        limits.checkLength(field.name(), to - from);
        long hash = Hashes.ofValue(text, from, to);
        if (nulls.has(hash)) {
            return;
        } else if (field.kind().isComposite()) {
            addParts(x, field, new String(text, from, to - from, UTF_8));
            return;
        }
        add(x, field, hash, Tags.CATEGORY, limits.checked(field, value));
        recordName(x, x.size() - 1, field, text, from, to);
    }

    /** Adds a named linear value within a field, such as {@code age:0.5} in a namespace. */
    public void addNamedValue(Features x, Field field, byte[] text, int from, int to, double value, int position) {
        if (listener != null && listener.wants(field) && Double.isFinite(value)) {
            listener.accept(field, new String(text, from, to - from, UTF_8), UserText.plain(value), position);
        }
        if (field.kind() == FieldKind.TIME && Double.isFinite(value)) {
            addParts(x, field, UserText.plain(value));
        } else if (field.kind() != FieldKind.IGNORE) {
            limits.checkLength(field.name(), to - from);
            addLinear(x, field, Hashes.ofValue(text, from, to), value);
            recordName(x, x.size() - 1, field, text, from, to);
        }
    }

    /**
     * Ends a row: sorts its features by key and checks its size. Returns how many features it has after crosses.
     *
     * @param countsAreLinear see {@link FeatureSorter#sort}
     */
    public int finish(Features x, boolean countsAreLinear) {
        sorter.sort(x, countsAreLinear);
        return checkSize(x);
    }

    /** Adds a range of features to {@code into}, sorted as {@link #finish} would sort them. */
    public void appendSorted(Features x, int from, int to, Features into) {
        sorter.append(x, from, to, into, false);
    }

    /** Returns how many features a row has after crosses, if that is within the limit. */
    public int checkSize(Features x) {
        double crossed = x.size() + crosses.count(x);
        if (crossed > limits.features()) {
            throw limits.tooManyFeatures();
        }
        return (int) crossed;
    }

    private void addCategories(Features x, Field field, int from, int to, Decimal.Syntax syntax) {
        boolean isNumber = number.parse(utf8, from, to, syntax);
        if (isNumber && field.kind() == FieldKind.AUTO) {
            add(x, field, number.fineHash(utf8, from, to), Tags.CATEGORY, 1);
            addMagnitude(x, field, number.value());
        } else if (isNumber && number.isWhole()) {
            add(x, field, number.fineHash(utf8, from, to), Tags.CATEGORY, 1);
        } else {
            long hash = spells("true", from, to)
                    ? TRUE
                    : spells("false", from, to) ? FALSE : Hashes.ofValue(utf8, from, to);
            add(x, field, hash, Tags.CATEGORY, 1);
        }
    }

    private static void addMagnitude(Features x, Field field, double value) {
        x.add(Magnitudes.key(field.hash(), value), Tags.of(field.hash(), Tags.MAGNITUDE), 1);
    }

    private double linearValue(Field field, int from, int to) {
        if (number.parse(utf8, from, to, Decimal.Syntax.LENIENT)) {
            return number.value();
        }
        if (spells("true", from, to) || spells("false", from, to)) {
            return spells("true", from, to) ? 1 : 0;
        }
        String text = UserText.quote(new String(utf8, from, to - from, UTF_8));
        throw new InvalidInputException(
                field.name(),
                text + " is not a finite number"
                        + (utf8[from] == '[' && field.kind() != FieldKind.VECTOR
                                ? "; a list of numbers needs the kind vector"
                                : ""));
    }

    private void addLinear(Features x, Field field, long nameHash, double value) {
        add(
                x,
                field,
                nameHash,
                field.kind() == FieldKind.SCALED ? Tags.SCALED : Tags.NUMERIC,
                limits.checked(field, value));
    }

    private void add(Features x, Field field, long hash, int form, double value) {
        limits.checkFeatures(x.size() + 1);
        x.add(Hashes.pair(field.hash(), hash), Tags.of(field.hash(), form), value);
    }

    private void recordName(Features x, int first, Field field, byte[] text, int from, int to) {
        if (values != null && Tags.form(x.tag(first)) == Tags.CATEGORY && values.wants(field, x.key(first))) {
            values.add(x.key(first), new String(text, from, to - from, UTF_8));
        }
        Map<Long, FeatureName> names = x.names();
        if (names != null) {
            for (int i = first; i < x.size(); i++) {
                names.put(x.key(i), new FeatureName(field.name(), new String(text, from, to - from, UTF_8)));
            }
        }
    }

    /** Whether the text is a word in any letter case. Spreadsheets save {@code true} as {@code TRUE}. */
    private boolean spells(String word, int from, int to) {
        boolean same = to - from == word.length();
        for (int i = 0; same && i < word.length(); i++) {
            same = (utf8[from + i] | 0x20) == word.charAt(i);
        }
        return same;
    }

    /**
     * Puts the text in {@code utf8} as it is hashed, and returns its length. ASCII, which is nearly all input, makes no
     * string.
     */
    private int copyToBuffer(byte[] text, int from, int to) {
        int length = to - from;
        if (utf8.length < length) {
            utf8 = new byte[length];
        }
        for (int i = 0; i < length; i++) {
            if (text[from + i] < 0) {
                utf8 = normalized(new String(text, from, length, UTF_8));
                return utf8.length;
            }
            utf8[i] = text[from + i];
        }
        return length;
    }
}
