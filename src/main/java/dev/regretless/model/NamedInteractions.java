package dev.regretless.model;

import dev.regretless.feature.Crosses;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.Tags;
import dev.regretless.input.UserText;
import dev.regretless.learn.Interactions;
import java.util.List;

/**
 * What a learner has found, with what it takes to name the fields. Names are looked up only when they are shown.
 *
 * @param configured the crosses of the learner's settings, each of which is a field to the learner
 */
public record NamedInteractions(Interactions found, FieldNames names, List<List<String>> configured) {
    /** The field's name. Where there is none to give, it is a description in parentheses. */
    public String name(int field) {
        if (names.get(field) != null) {
            return names.describe(field);
        } else if (field == Tags.of(Features.INTERCEPT_KEY, 0)) {
            return "(intercept)";
        }
        return configured.stream()
                .filter(cross -> fieldOf(cross) == field)
                .map(cross -> UserText.printable(String.join(" x ", cross)))
                .findFirst()
                .orElseGet(() -> names.describe(field));
    }

    /** Crosses a row that has one value in each of the fields, and reads the field of the term that is added. */
    private static int fieldOf(List<String> cross) {
        var row = new Features();
        cross.forEach(name -> row.add(1, Field.tagOf(name), 1));
        new Crosses(List.of(cross)).append(row);
        return Tags.field(row.tag(row.size() - 1));
    }
}
