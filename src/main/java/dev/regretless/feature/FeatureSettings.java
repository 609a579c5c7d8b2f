package dev.regretless.feature;

import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How a model turns fields into features.
 *
 * @param fields kinds by field name, where {@code *} stands for all the others
 * @param crosses lists of fields whose features are multiplied together
 */
public record FeatureSettings(SortedMap<String, FieldKind> fields, List<List<String>> crosses, boolean intercept) {
    public static final String OTHERS = "*";

    /** The same settings with some more fields dropped. */
    public FeatureSettings ignoring(Collection<String> names) {
        var kinds = new TreeMap<>(fields);
        for (String name : names) {
            kinds.keySet().removeIf(known -> Field.fold(known).equals(Field.fold(name)));
            kinds.put(name, FieldKind.IGNORE);
        }
        return new FeatureSettings(kinds, crosses, intercept);
    }
}
