package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.format.json.Json;
import dev.regretless.format.row.CountColumns;
import dev.regretless.format.row.Counts;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** What each column of a table means, whatever its format. Each is a field, unless the options give it another use. */
public final class Columns {
    private static final Pattern DECIMAL_COMMA = Pattern.compile("\\s*[-+]?\\d+,\\d+([eE][-+]?\\d+)?\\s*");

    /** Numbers with spaces or pipes between them, and commas only within them. */
    private static final Pattern DECIMAL_COMMAS = Pattern.compile("(?=.*[ |])(?!.*(\\D,|,\\D|,\\d+,))[^.]*");

    private final FeatureHasher hasher;
    private final boolean decimalCommas;
    private final boolean readsCounts;
    private final List<String> names;
    private final int ownColumns;
    private final List<String> partitionValues = new ArrayList<>();

    /** Each column's field, or null for the label, the counts, the id and the weight. */
    private final List<@Nullable Field> fields = new ArrayList<>();

    private final int label;
    private final int clicks;
    private final int impressions;
    private final int id;
    private final int weight;

    /**
     * Finds the columns that the options name.
     *
     * @param decimalCommas whether a comma in a number is its decimal point
     * @throws InvalidInputException if one is missing
     */
    public Columns(List<String> own, FeatureHasher hasher, ReadOptions options, boolean decimalCommas) {
        this.hasher = hasher;
        this.decimalCommas = decimalCommas;
        this.ownColumns = own.size();
        this.names = new ArrayList<>(own);
        options.context().partition().forEach((name, value) -> {
            if (!names.contains(name)) {
                names.add(name);
                partitionValues.add(value);
            }
        });
        CountColumns counts = countColumns(options);
        clicks = counts == null ? -1 : column(counts.clicks());
        impressions = counts == null ? -1 : column(counts.impressions());
        readsCounts = counts != null && options.labelled();
        label = counts == null ? labelColumn(options) : -1;
        // A test file need not have these, since its rows are not learned.
        boolean optional = options.kind() == RowKind.TEST;
        id = optional ? find(options.id()) : column(options.id());
        weight = optional ? find(options.weight()) : column(options.weight());
        for (int c = 0; c < names.size(); c++) {
            boolean reserved = c == label || c == clicks || c == impressions || c == id || c == weight;
            fields.add(reserved ? null : hasher.field(names.get(c)));
        }
    }

    public void read(Cells cells, Example into) {
        if (cells.count() != ownColumns) {
            throw new InvalidInputException(
                    "it has " + cells.count() + " cells, and the table has " + ownColumns + " columns");
        }
        partitionValues.forEach(value -> cells.add(value, false));
        for (int c = 0; decimalCommas && c < cells.count(); c++) {
            Field field = fields.get(c);
            if (field == null ? c == weight : !field.kind().isComposite()) {
                cells.pointCommas(c, DECIMAL_COMMA);
            } else if (field != null && field.kind() == FieldKind.VECTOR) {
                cells.pointCommas(c, DECIMAL_COMMAS);
            }
        }
        if (label >= 0) {
            into.setLabel(cells.label(label, names.get(label)));
        } else if (readsCounts) {
            Counts.set(into, names.get(clicks), count(cells, clicks), count(cells, impressions));
        }
        if (id >= 0) {
            hasher.setId(into, present(cells, id));
        }
        if (weight >= 0) {
            hasher.setWeight(into, weight(cells));
        }
        for (int c = 0; c < cells.count(); c++) {
            Field field = fields.get(c);
            if (field != null) {
                cells.addTo(into.features(), c, field, hasher);
            }
        }
    }

    private String present(Cells cells, int column) {
        return hasher.isNull(cells.get(column)) ? "" : cells.get(column).strip();
    }

    private int count(Cells cells, int column) {
        return Counts.parse(names.get(column), cells.get(column), decimalCommas);
    }

    private double weight(Cells cells) {
        String text = present(cells, weight);
        double number = text.isEmpty() ? 1 : Decimal.parse(text);
        if (Double.isNaN(number)) {
            throw new InvalidInputException(names.get(weight), UserText.quote(cells.get(weight)) + " is not a weight");
        }
        return number;
    }

    /** Beside a label, and in a table to be scored, columns of the usual names are features like any other. */
    private @Nullable CountColumns countColumns(ReadOptions options) {
        CountColumns named = options.counts();
        if (named != null) {
            return (options.kind() != RowKind.TEST && !options.context().noLabel()) || named.areAmong(names)
                    ? named
                    : null;
        }
        boolean usual = options.labelled()
                && options.label() == null
                && CountColumns.USUAL.areAmong(names)
                && names.stream().noneMatch(name -> CsvLayout.isLabelColumn(name, options));
        return usual ? CountColumns.USUAL : null;
    }

    private int labelColumn(ReadOptions options) {
        if (options.context().noLabel()) {
            return -1;
        }
        if (!options.header() && options.label() == null) {
            return options.labelled() ? names.indexOf(ColumnNumbers.name(1)) : -1;
        }
        int[] found = IntStream.range(0, names.size())
                .filter(c -> CsvLayout.isLabelColumn(names.get(c), options))
                .toArray();
        if (found.length == 1 || !options.labelled() || (found.length == 0 && options.kind() == RowKind.TEST)) {
            return found.length == 1 ? found[0] : -1;
        }
        String wanted =
                options.label() == null ? String.join(", ", CsvLayout.LABEL_NAMES) : UserText.quote(options.label());
        throw noColumn((found.length == 0 ? "no column has" : "several columns have") + " the label's name (" + wanted
                + "); name one with --label, ?label= or a source's 'label', or say --no-header or ?header=false"
                + ". For counts, name two with --clicks and --impressions, or ?clicks= and &impressions=");
    }

    private int find(@Nullable String name) {
        return name == null ? -1 : names.stream().map(Field::fold).toList().indexOf(Field.fold(name));
    }

    private int column(@Nullable String name) {
        int column = find(name);
        if (name != null && column < 0) {
            throw noColumn("there is no column " + UserText.quote(name));
        }
        return column;
    }

    private InvalidInputException noColumn(String reason) {
        String listed = names.stream().limit(100).map(UserText::quote).collect(Collectors.joining(", "));
        return new InvalidInputException(reason + ". The columns are " + listed);
    }

    /** Whether a column's cells are of any use. */
    public boolean reads(int column) {
        Field field = fields.get(column);
        return field == null || hasher.reads(field);
    }

    /** The names of the columns that are fields, or of those that are not. */
    public List<String> names(boolean ofFields) {
        return IntStream.range(0, names.size())
                .filter(c -> (fields.get(c) != null) == ofFields)
                .mapToObj(names::get)
                .toList();
    }

    /** Returns a row that has been {@linkplain #read read} as a JSON example. */
    public String asJson(Cells cells) {
        var line = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.generator(line)) {
            json.writeStartObject();
            if (readsCounts) {
                json.writeNumberProperty(Counts.CLICKS, count(cells, clicks))
                        .writeNumberProperty(Counts.IMPRESSIONS, count(cells, impressions));
            } else {
                json.writeBooleanProperty(Labels.FIELD, Labels.parse(Labels.FIELD, cells.get(label)));
            }
            if (id >= 0) {
                json.writeStringProperty("id", present(cells, id));
            }
            if (weight >= 0) {
                json.writeNumberProperty("weight", weight(cells));
            }
            json.writeObjectPropertyStart("features");
            for (int c = 0; c < cells.count(); c++) {
                Field field = fields.get(c);
                if (field != null && field.kind() != FieldKind.IGNORE && cells.isJson(c)) {
                    json.writeName(field.name()).writeRawValue(cells.get(c));
                } else if (field != null && field.kind() != FieldKind.IGNORE) {
                    json.writeStringProperty(field.name(), cells.get(c));
                }
            }
            json.writeEndObject().writeEndObject();
        }
        return line.toString(UTF_8);
    }
}
