package dev.regretless.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.regretless.error.InvalidInputException;
import dev.regretless.error.UserText;
import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** CSV and TSV. Each column is a field. With semicolons between cells, a comma in a number is its decimal point. */
final class CsvRows implements FileRows {
    private static final Pattern DECIMAL_COMMA = Pattern.compile("\\s*[-+]?\\d+,\\d+([eE][-+]?\\d+)?\\s*");

    private final FeatureHasher hasher;
    private final Iterator<Cells> records;
    private final boolean decimalCommas;
    private final boolean readsCounts;
    private final List<String> names = new ArrayList<>();
    /** Each column's field, or null for the label, the counts, the id and the weight. */
    private final List<@Nullable Field> fields = new ArrayList<>();

    private final int label;
    private final int clicks;
    private final int impressions;
    private final int id;
    private final int weight;
    private final Cells cells = new Cells();

    /** Whether the row that gave the number of columns is itself data, as in a table with no header. */
    private boolean pending;

    private long line;

    CsvRows(InputStream text, FeatureHasher hasher, ReadOptions options) throws IOException {
        CsvLayout layout = CsvLayout.of(text, options);
        this.hasher = hasher;
        this.decimalCommas = layout.separator() == ';';
        this.records = CsvLayout.parser(layout.separator())
                .allowUnclosedQuote(false)
                .build(cells, new InputStreamReader(text, UTF_8.newDecoder()))
                .iterator();
        for (int row = 0; row < layout.rowsBefore(); row++) {
            nextRecord();
        }
        boolean any = nextRecord();
        for (int c = 0; any && c < cells.count(); c++) {
            String name = options.header() ? cells.get(c).strip() : "";
            names.add(name.isEmpty() ? "column" + (c + 1) : name);
        }
        pending = any && !options.header();
        CountColumns counts = any ? countColumns(options) : null;
        clicks = counts == null ? -1 : column(counts.clicks());
        impressions = counts == null ? -1 : column(counts.impressions());
        readsCounts = counts != null && options.labelled();
        label = any && counts == null ? labelColumn(options) : -1;
        id = any ? column(options.id()) : -1;
        weight = any ? column(options.weight()) : -1;
        for (int c = 0; c < names.size(); c++) {
            boolean reserved = c == label || c == clicks || c == impressions || c == id || c == weight;
            fields.add(reserved ? null : hasher.field(names.get(c)));
        }
    }

    @Override
    public boolean next(Example into) throws IOException {
        do {
            if (!pending && !nextRecord()) {
                return false;
            }
            pending = false;
        } while (cells.isBlank());
        if (cells.count() != names.size()) {
            throw new InvalidInputException(
                    "it has " + cells.count() + " cells, and the table has " + names.size() + " columns");
        }
        for (int c = 0; decimalCommas && c < cells.count(); c++) {
            if (c != id && c != label && c != clicks && c != impressions) {
                cells.pointCommas(c, DECIMAL_COMMA);
            }
        }
        if (label >= 0) {
            into.setLabel(Labels.parse(names.get(label), cells.get(label)));
        } else if (readsCounts) {
            Counts.set(into, names.get(clicks), count(clicks), count(impressions));
        }
        if (id >= 0) {
            hasher.setId(into, cells.get(id).strip());
        }
        if (weight >= 0) {
            hasher.setWeight(into, weight());
        }
        for (int c = 0; c < cells.count(); c++) {
            Field field = fields.get(c);
            if (field != null) {
                cells.addTo(into.features(), c, field, hasher);
            }
        }
        return true;
    }

    private int count(int column) {
        return Counts.parse(names.get(column), cells.get(column), decimalCommas);
    }

    private double weight() {
        byte[] text = cells.get(weight).strip().getBytes(UTF_8);
        var number = new Decimal();
        if (text.length > 0 && !number.parse(text, 0, text.length, Decimal.Syntax.LENIENT)) {
            throw new InvalidInputException(names.get(weight), UserText.quote(cells.get(weight)) + " is not a weight");
        }
        return text.length == 0 ? 1 : number.value();
    }

    private boolean nextRecord() throws IOException {
        try {
            if (!records.hasNext()) {
                return false;
            }
            line = records.next().line();
            return true;
        } catch (UncheckedIOException e) {
            throw e.getCause() instanceof CharacterCodingException
                    ? new UnreadableInputException(Text.NOT_UTF_8)
                    : e.getCause();
        } catch (CsvParseException e) {
            if (e.getCause() instanceof InvalidInputException limit) {
                throw new UnreadableInputException(limit);
            }
            String cause = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
            throw new UnreadableInputException("bad CSV after line " + line + ": " + UserText.printable(cause));
        }
    }

    /** Beside a label, and in a table to be scored, columns of the usual names are features like any other. */
    private @Nullable CountColumns countColumns(ReadOptions options) {
        boolean usual = options.labelled()
                && options.label() == null
                && CountColumns.USUAL.areAmong(names)
                && names.stream().noneMatch(name -> CsvLayout.isLabelColumn(name, options));
        return options.counts() == null && usual ? CountColumns.USUAL : options.counts();
    }

    private int labelColumn(ReadOptions options) throws UnreadableInputException {
        if (!options.header() && options.label() == null) {
            return options.labelled() ? 0 : -1;
        }
        int[] found = IntStream.range(0, names.size())
                .filter(c -> CsvLayout.isLabelColumn(names.get(c), options))
                .toArray();
        if (found.length == 1 || !options.labelled()) {
            return found.length == 1 ? found[0] : -1;
        }
        String wanted =
                options.label() == null ? String.join(", ", CsvLayout.LABEL_NAMES) : UserText.quote(options.label());
        throw noColumn((found.length == 0 ? "no column has" : "several columns have") + " the label's name (" + wanted
                + "); name one with --label or ?label=, or say --no-header or ?header=false"
                + ". For counts, name two with --clicks and --impressions, or ?clicks= and &impressions=");
    }

    private int column(@Nullable String name) throws UnreadableInputException {
        int column =
                name == null ? -1 : names.stream().map(Field::fold).toList().indexOf(Field.fold(name));
        if (name != null && column < 0) {
            throw noColumn("there is no column " + UserText.quote(name));
        }
        return column;
    }

    private UnreadableInputException noColumn(String reason) {
        String listed = names.stream().limit(100).map(UserText::quote).collect(Collectors.joining(", "));
        return new UnreadableInputException(locate(new InvalidInputException(reason + ". The columns are " + listed)));
    }

    @Override
    public InvalidInputException locate(InvalidInputException fault) {
        return fault.at("line", line);
    }

    @Override
    public List<String> columns() {
        return fields.stream()
                .filter(Objects::nonNull)
                .map(field -> requireNonNull(field).name())
                .toList();
    }

    @Override
    public List<String> cells() {
        return IntStream.range(0, fields.size())
                .filter(c -> fields.get(c) != null)
                .mapToObj(cells::get)
                .toList();
    }

    @Override
    public String source() {
        var line = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.generator(line)) {
            json.writeStartObject();
            if (readsCounts) {
                json.writeNumberProperty(Counts.CLICKS, count(clicks))
                        .writeNumberProperty(Counts.IMPRESSIONS, count(impressions));
            } else {
                json.writeBooleanProperty(Labels.FIELD, Labels.parse(Labels.FIELD, cells.get(label)));
            }
            if (id >= 0) {
                json.writeStringProperty("id", cells.get(id).strip());
            }
            if (weight >= 0) {
                json.writeNumberProperty("weight", weight());
            }
            json.writeObjectPropertyStart("features");
            for (int c = 0; c < cells.count(); c++) {
                Field field = fields.get(c);
                if (field != null && field.kind() != FieldKind.IGNORE) {
                    json.writeStringProperty(field.name(), cells.get(c));
                }
            }
            json.writeEndObject().writeEndObject();
        }
        return line.toString(UTF_8);
    }

    @Override
    public Format sourceFormat() {
        return Format.JSONL;
    }
}
