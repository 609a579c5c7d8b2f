package dev.regretless.feature;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How a model turns fields into features.
 *
 * @param fields kinds by field name, where {@code *} stands for all the others
 * @param crosses lists of fields whose features are multiplied together
 * @param nulls the values that mean absent
 * @param normalize whether text is put in Unicode's form NFC, and loses any kind of space at its ends
 * @param listSeparators the characters at which the kind {@code list} splits text
 */
public record FeatureSettings(
        SortedMap<String, FieldKind> fields,
        List<List<String>> crosses,
        boolean intercept,
        List<String> nulls,
        boolean normalize,
        String listSeparators) {
    public static final String OTHERS = "*";
    public static final String USUAL_SEPARATORS = "|,;";

    /** Returns the kind of a field, or that of all undeclared ones for {@link #OTHERS}. */
    public FieldKind kindOf(String name) {
        return fields.entrySet().stream()
                .filter(it -> Field.fold(it.getKey()).equals(Field.fold(name)))
                .map(Map.Entry::getValue)
                .findAny()
                .orElseGet(() -> fields.getOrDefault(OTHERS, FieldKind.AUTO));
    }

    /** Whether a row that was hashed with the other's kinds has all that these need, once the ignored are dropped. */
    public boolean canUseRowsOf(FeatureSettings other) {
        if (!nulls.equals(other.nulls)
                || normalize != other.normalize
                || !listSeparators.equals(other.listSeparators)) {
            return false;
        } else if (fields.equals(other.fields)) {
            return true;
        }
        Map<String, FieldKind> own = folded();
        Map<String, FieldKind> theirs = other.folded();
        return Stream.concat(own.keySet().stream(), theirs.keySet().stream()).allMatch(name -> {
            FieldKind kind = own.getOrDefault(name, own.get(OTHERS));
            return kind == FieldKind.IGNORE || kind == theirs.getOrDefault(name, theirs.get(OTHERS));
        });
    }

    public boolean declares(String name) {
        return folded().containsKey(Field.fold(name));
    }

    /** A hash of all that decides how values become features. */
    public long hashing() {
        return Hashes.of(
                List.of(folded(), nulls, normalize) + (listSeparators.equals(USUAL_SEPARATORS) ? "" : listSeparators));
    }

    private SortedMap<String, FieldKind> folded() {
        var kinds = new TreeMap<String, FieldKind>();
        fields.forEach((name, kind) -> kinds.put(Field.fold(name), kind));
        return kinds;
    }

    /** The same settings with some more fields dropped. */
    public FeatureSettings ignoring(Collection<String> names) {
        var kinds = new TreeMap<>(fields);
        for (String name : names) {
            kinds.keySet().removeIf(known -> Field.fold(known).equals(Field.fold(name)));
            kinds.put(name, FieldKind.IGNORE);
        }
        return new FeatureSettings(kinds, crosses, intercept, nulls, normalize, listSeparators);
    }
}
