package dev.regretless.format.request;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.row.ChoiceMembers;
import dev.regretless.format.row.CountColumns;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.row.Values;
import dev.regretless.format.table.FlatJsonObjects;
import dev.regretless.input.InvalidInputException;
import dev.regretless.predict.SourceSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the messages of one source that are flat JSON. Impressions and clicks have usual names for their columns. */
final class FlatMessages {
    private final FeatureHasher hasher;
    private final RowKind kind;
    private final FlatJsonObjects objects;
    private final String id;
    private final @Nullable String time;
    private final @Nullable String probability;
    private final @Nullable String worth;
    private final Map<String, String> named;
    private final ChoiceMembers choice = new ChoiceMembers();

    /** A feed that has no labels leaves out the column that is named for them. */
    private final @Nullable String unusedLabel;

    FlatMessages(SourceSettings source, FeatureHasher hasher) {
        this.named = source.columns();
        this.hasher = hasher;
        this.kind = RowKind.of(source.feed());
        boolean examples = kind == RowKind.EXAMPLE;
        this.id = named.getOrDefault("id", "id");
        this.time = examples ? named.get("time") : named.getOrDefault("time", "time");
        this.probability = kind == RowKind.IMPRESSION ? named.getOrDefault("probability", "probability") : null;
        this.worth = named.get(Values.FIELD);
        this.unusedLabel = examples ? null : named.get("label");
        this.objects = new FlatJsonObjects(
                hasher,
                new ReadOptions(
                        kind,
                        examples ? named.get("label") : null,
                        CountColumns.of(named.get("clicks"), named.get("impressions"), null),
                        examples ? named.get("id") : null,
                        named.get("weight"),
                        true));
    }

    void read(byte[] text, int from, int to, Example into) {
        choice.clear();
        List<String> found = objects.split(text, from, to, (name, value) -> take(name, value, into));
        if (kind != RowKind.EXAMPLE && into.id() == 0) {
            throw new InvalidInputException(id, "is missing; name the member that has the id with the option 'id'");
        } else if (kind != RowKind.CLICK) {
            objects.columns(found, List.of()).read(objects.cells(), into);
        }
        if (kind == RowKind.IMPRESSION) {
            into.setCounts(0, 0);
        }
    }

    private boolean take(String name, String value, Example into) {
        if (kind != RowKind.EXAMPLE && is(name, id)) {
            hasher.setId(into, isAbsent(value) ? "" : value.strip());
        } else if (is(name, time)) {
            into.setTime(isAbsent(value) ? Example.NO_TIME : EventTimes.parse(name, value, System.currentTimeMillis()));
        } else if (is(name, probability)) {
            into.setServed(isAbsent(value) ? Double.NaN : probability(name, value));
        } else if (is(name, worth)) {
            into.setValue(isAbsent(value) ? Double.NaN : Values.parse(name, value));
        } else {
            return kind == RowKind.CLICK || is(name, unusedLabel) || takeChoice(name, value, into);
        }
        return true;
    }

    private boolean takeChoice(String name, String value, Example into) {
        for (String key : ChoiceMembers.KEYS) {
            if (is(name, named.get(key))) {
                if (!isAbsent(value)) {
                    choice.read(key, name, value, into);
                }
                return true;
            }
        }
        return false;
    }

    private static boolean is(String name, @Nullable String column) {
        return column != null && name.strip().equalsIgnoreCase(column.strip());
    }

    private boolean isAbsent(String value) {
        return value.isBlank() || hasher.isNull(value);
    }

    private static double probability(String name, String value) {
        double number = Decimal.parse(value);
        if (!(number >= 0 && number <= 1)) {
            throw new InvalidInputException(name, "must be from 0 to 1");
        }
        return number;
    }
}
