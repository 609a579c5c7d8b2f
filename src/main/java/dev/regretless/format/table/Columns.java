package dev.regretless.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.format.json.Json;
import dev.regretless.format.row.Counts;
import dev.regretless.format.row.Labels;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.row.RowMembers;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** What each column of a table means, whatever its format. Each is a field, unless the options give it another use. */
public final class Columns {
    private static final Pattern DECIMAL_COMMA = Pattern.compile("\\s*[-+]?\\d+,\\d+([eE][-+]?\\d+)?\\s*");
    private static final Pattern IN_DOUBT = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

    /** Four groups with no decimals are more often an IP address. */
    private static final Pattern THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}((\\.\\d{3}){1,2}|(\\.\\d{3}){1,5},\\d+)");

    /** Numbers with spaces or pipes between them, and commas only within them. */
    private static final Pattern DECIMAL_COMMAS = Pattern.compile("(?=.*[ |])(?!.*(\\D,|,\\D|,\\d+,))[^.]*");

    /** A table must have these, if the options name them. */
    private static final Set<String> REQUIRED = Set.of("id", "weight", Counts.CLICKS, Counts.IMPRESSIONS);

    private final FeatureHasher hasher;
    private final ReadOptions options;
    private final RowMembers members;
    private final List<String> names;
    private final int ownColumns;
    private final List<String> partitionValues = new ArrayList<>();

    /** Each column's field, or null if it has another use. */
    private final List<@Nullable Field> fields = new ArrayList<>();

    /** The columns that are read as {@link RowMembers}, but for the label. */
    private final Map<String, Integer> memberColumns = new LinkedHashMap<>();

    private final int label;
    private @Nullable String doubt;

    /**
     * Finds the columns that the options name.
     *
     * @throws InvalidInputException if one is missing
     */
    public Columns(List<String> own, FeatureHasher hasher, ReadOptions options, RowMembers members) {
        this.hasher = hasher;
        this.options = options;
        this.members = members;
        this.ownColumns = own.size();
        this.names = new ArrayList<>(own);
        options.context().partition().forEach((name, value) -> {
            if (!names.contains(name)) {
                names.add(name);
                partitionValues.add(value);
            }
        });
        boolean counts = hasCounts();
        if (counts) {
            Stream.of(Counts.CLICKS, Counts.IMPRESSIONS).forEach(member -> find(member, options.countColumn(member)));
        }
        int labelColumn = counts ? -1 : labelColumn();
        options.columns().forEach((member, name) -> {
            if (!Set.of(Labels.FIELD, Counts.CLICKS, Counts.IMPRESSIONS).contains(member)) {
                find(member, name);
            }
        });
        for (int c = 0; c < names.size(); c++) {
            boolean reserved = c == labelColumn || memberColumns.containsValue(c) || options.kind() == RowKind.CLICK;
            fields.add(reserved ? null : hasher.field(names.get(c)));
        }
        label = options.labelled() ? labelColumn : -1;
        if (!options.labelled()) {
            memberColumns.keySet().removeAll(Set.of(Counts.CLICKS, Counts.IMPRESSIONS));
        }
    }

    public void read(Cells cells, Example into) {
        if (cells.count() != ownColumns) {
            throw new InvalidInputException(
                    "it has " + cells.count() + " cells, and the table has " + ownColumns + " columns");
        }
        partitionValues.forEach(value -> cells.add(value, false));
        if (options.dialect().hasDecimalCommas()) {
            pointDecimals(cells);
        }
        if (label >= 0) {
            into.setLabel(cells.label(label, names.get(label)));
        }
        if (!memberColumns.isEmpty()) {
            members.begin();
            for (Map.Entry<String, Integer> column : memberColumns.entrySet()) {
                String text = present(cells, column.getValue());
                if (!text.isEmpty()) {
                    members.set(column.getKey(), names.get(column.getValue()), text, into);
                }
            }
            members.end(into);
        }
        for (int c = 0; c < cells.count(); c++) {
            Field field = fields.get(c);
            if (field != null) {
                cells.addTo(into.features(), c, field, hasher);
            }
        }
    }

    private void pointDecimals(Cells cells) {
        for (int c = 0; c < cells.count(); c++) {
            Field field = fields.get(c);
            if (field == null ? c == column("weight") : !field.kind().isComposite()) {
                if (options.dialect().decimal() != null) {
                    cells.dropPoints(c, THOUSANDS);
                } else if (doubt == null
                        && cells.mayHaveThousands(c)
                        && reads(c)
                        && IN_DOUBT.matcher(cells.get(c)).matches()) {
                    doubt = UserText.quote(cells.get(c)) + " in " + UserText.quote(names.get(c))
                            + " is not read as thousands. If it is, name the"
                            + " decimal mark with --decimal , or ?decimal=,";
                }
                cells.pointCommas(c, DECIMAL_COMMA);
            } else if (field != null && field.kind() == FieldKind.VECTOR) {
                cells.pointCommas(c, DECIMAL_COMMAS);
            }
        }
    }

    /** Returns a cell's text, which is empty if it has no value. Reports write dashes for none. */
    String present(Cells cells, int column) {
        String text = cells.get(column).strip();
        return hasher.isNull(text) || text.equals("--") ? "" : text;
    }

    /** Returns the column of one of the {@link RowMembers}, or −1. */
    int column(String member) {
        return memberColumns.getOrDefault(member, -1);
    }

    /** Beside a label, and in a table to be scored, columns of the usual names are features like any other. */
    private boolean hasCounts() {
        if (options.namesCounts()) {
            return (options.kind() != RowKind.TEST && !options.context().noLabel()) || options.hasCountsAmong(names);
        }
        return options.labelled()
                && options.label() == null
                && options.hasCountsAmong(names)
                && names.stream().noneMatch(name -> CsvLayout.isLabelColumn(name, options));
    }

    private int labelColumn() {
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
        String named = options.label();
        String wanted = named == null ? String.join(", ", CsvLayout.LABEL_NAMES) : UserText.quote(named);
        throw noColumn((found.length == 0 ? "no column has" : "several columns have") + " the label's name (" + wanted
                + "); name one with --label, ?label= or a source's 'label', or say --no-header or ?header=false"
                + ". For counts, name two with --clicks and --impressions, or ?clicks= and &impressions=");
    }

    /** A test file need not have a column, since its rows are not learned. */
    private void find(String member, String name) {
        int column = names.stream().map(Field::fold).toList().indexOf(Field.fold(name));
        if (column >= 0) {
            memberColumns.put(member, column);
        } else if (REQUIRED.contains(member)
                && (options.kind() == RowKind.EXAMPLE || options.kind() == RowKind.QUERY)) {
            throw noColumn("there is no column " + UserText.quote(name));
        }
    }

    private InvalidInputException noColumn(String reason) {
        String listed = names.stream().limit(100).map(UserText::quote).collect(Collectors.joining(", "));
        return new InvalidInputException(reason + ". The columns are " + listed);
    }

    public List<String> warnings() {
        return Stream.concat(members.warnings().stream(), Stream.ofNullable(doubt))
                .toList();
    }

    /** Whether a column's cells are of any use. */
    public boolean reads(int column) {
        Field field = fields.get(column);
        return field == null || hasher.reads(field) || hasher.nested().hasDeclaredMembers(field.name());
    }

    /** The names of the columns that are fields, or of those that are not. */
    public List<String> names(boolean ofFields) {
        return IntStream.range(0, names.size())
                .filter(c -> (fields.get(c) != null) == ofFields)
                .mapToObj(names::get)
                .toList();
    }

    /** Returns a labelled row that has been {@linkplain #read read} as a JSON example. */
    public String asJson(Cells cells, Example row) {
        var line = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.generator(line)) {
            json.writeStartObject()
                    .writeNumberProperty(Counts.CLICKS, row.clicks())
                    .writeNumberProperty(Counts.IMPRESSIONS, row.impressions())
                    .writeNumberProperty("weight", row.weight());
            if (column("id") >= 0) {
                json.writeStringProperty("id", present(cells, column("id")));
            }
            json.writeObjectPropertyStart("features");
            for (int c = 0; c < cells.count(); c++) {
                if (fields.get(c) != null && reads(c) && cells.isJson(c)) {
                    json.writeName(names.get(c)).writeRawValue(cells.get(c));
                } else if (fields.get(c) != null && reads(c)) {
                    json.writeStringProperty(names.get(c), cells.get(c));
                }
            }
            json.writeEndObject().writeEndObject();
        }
        return line.toString(UTF_8);
    }
}
