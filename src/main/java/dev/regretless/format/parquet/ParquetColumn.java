package dev.regretless.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.regretless.format.json.Json;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * One column of the table that a Parquet file is read as. A struct gives a column {@code a.b} for each member. Whatever
 * repeats is a list. A map to numbers is an object, and any other map a list of {@code key=value}.
 */
final class ParquetColumn {
    static final byte[] EMPTY = {};

    /** Far more than any row may have, and few enough to hold. */
    private static final int MAX_ELEMENTS = 1 << 17;

    private static final int MAX_CHARS = 1 << 22;

    private final String name;

    /** One, or a map's keys and values. */
    private final List<Leaf> leaves;

    private static final class Leaf {
        final ColumnDescriptor descriptor;
        final Function<ColumnReader, byte[]> text;

        /** From this definition level on, a repeated value has an element, though that may be null. */
        final int elementLevel;

        @Nullable
        ColumnReader reader;

        /** The values that are left in the row group. The library would go on past them. */
        long left;

        Leaf(MessageType schema, ColumnDescriptor descriptor) {
            this.descriptor = descriptor;
            this.text = ParquetValues.of(descriptor.getPrimitiveType());
            String[] path = descriptor.getPath();
            int depth = path.length;
            while (depth > 1 && !schema.getType(Arrays.copyOf(path, depth)).isRepetition(Type.Repetition.REPEATED)) {
                depth--;
            }
            this.elementLevel = schema.getMaxDefinitionLevel(Arrays.copyOf(path, depth));
        }

        byte[] next() {
            ColumnReader column = requireNonNull(reader);
            if (left-- <= 0) {
                throw new IllegalStateException("the column has fewer rows than its group");
            }
            byte[] value = column.getCurrentDefinitionLevel() == descriptor.getMaxDefinitionLevel()
                    ? text.apply(column)
                    : EMPTY;
            column.consume();
            return value;
        }

        List<String> nextList(String name) {
            ColumnReader column = requireNonNull(reader);
            var elements = new ArrayList<String>();
            long chars = 0;
            for (int read = 0; read == 0 || column.getCurrentRepetitionLevel() > 0; read++) {
                boolean isElement = column.getCurrentDefinitionLevel() >= elementLevel;
                String value = new String(next(), UTF_8);
                chars += value.length();
                if (read == MAX_ELEMENTS || chars > MAX_CHARS) {
                    throw InvalidInputException.tooLarge("a list in the column " + UserText.quote(name)
                            + " is past the limit, " + MAX_ELEMENTS + " elements or " + MAX_CHARS + " characters");
                } else if (isElement) {
                    elements.add(value);
                }
            }
            return elements;
        }
    }

    private ParquetColumn(String name, List<Leaf> leaves) {
        this.name = name;
        this.leaves = leaves;
    }

    /** Returns a file's columns, without the index that pandas may have stored. */
    static List<ParquetColumn> of(MessageType schema, Consumer<String> admitName) {
        var columns = new ArrayList<ParquetColumn>();
        List<ColumnDescriptor> all = schema.getColumns();
        for (int at = 0; at < all.size(); at++) {
            String[] path = all.get(at).getPath();
            Type owner = path.length < 3 ? schema : schema.getType(Arrays.copyOf(path, path.length - 2));
            int count = isPlainMap(owner) && at + 1 < all.size() ? 2 : 1;
            String name = name(schema, count == 2 ? Arrays.copyOf(path, path.length - 2) : path);
            admitName.accept(name);
            if (!name.matches("__index_level_\\d+__")) {
                columns.add(new ParquetColumn(
                        name,
                        all.subList(at, at + count).stream()
                                .map(leaf -> new Leaf(schema, leaf))
                                .toList()));
            }
            at += count - 1;
        }
        return columns;
    }

    private static boolean isPlainMap(Type type) {
        if (!(type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation)) {
            return false;
        }
        List<Type> entry = type.asGroupType().getType(0).asGroupType().getFields();
        return entry.size() == 2 && entry.stream().allMatch(Type::isPrimitive);
    }

    /** Joins a path's names, without those that a list has for its repeated group and its element. */
    private static String name(MessageType schema, String[] path) {
        var name = new StringJoiner(".");
        for (int depth = 0; depth < path.length; depth++) {
            name.add(path[depth]);
            Type type = schema.getType(Arrays.copyOf(path, depth + 1));
            while (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
                Type repeated = type.asGroupType().getType(0);
                boolean wraps =
                        !repeated.isPrimitive() && repeated.asGroupType().getFieldCount() == 1;
                depth += wraps ? 2 : 1;
                type = wraps ? repeated.asGroupType().getType(0) : repeated;
            }
        }
        return name.toString();
    }

    String name() {
        return name;
    }

    Stream<ColumnDescriptor> descriptors() {
        return leaves.stream().map(leaf -> leaf.descriptor);
    }

    boolean isList() {
        return leaves.get(0).descriptor.getMaxRepetitionLevel() > 0;
    }

    /** Moves to a row group. */
    void begin(ColumnReadStore readers, PageReadStore pages) {
        for (Leaf leaf : leaves) {
            leaf.reader = readers.getColumnReader(leaf.descriptor);
            leaf.left = pages.getPageReader(leaf.descriptor).getTotalValueCount();
        }
    }

    /** Lets go of a row group, so that two are never in memory. */
    void end() {
        leaves.forEach(leaf -> leaf.reader = null);
    }

    /** Returns the next row's cell in UTF-8, which is JSON if it {@link #isList}. */
    byte[] next() {
        if (!isList()) {
            return leaves.get(0).next();
        }
        List<String> elements = leaves.get(0).nextList(name);
        Leaf last = leaves.get(leaves.size() - 1);
        List<String> values = leaves.size() == 1 ? elements : last.nextList(name);
        boolean numbers = ParquetValues.isNumber(last.descriptor.getPrimitiveType());
        var cell = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.generator(cell)) {
            if (leaves.size() == 2 && numbers) {
                json.writeStartObject();
                IntStream.range(0, elements.size())
                        .forEach(i -> write(json.writeName(elements.get(i)), values.get(i), true));
                json.writeEndObject();
            } else {
                json.writeStartArray();
                IntStream.range(0, elements.size())
                        .forEach(i -> write(
                                json,
                                leaves.size() == 1 ? values.get(i) : elements.get(i) + "=" + values.get(i),
                                numbers));
                json.writeEndArray();
            }
        }
        return cell.toByteArray();
    }

    private static void write(JsonGenerator json, String value, boolean number) {
        if (value.isEmpty()) {
            json.writeNull();
        } else if (number && !value.endsWith("inf")) {
            json.writeNumber(value);
        } else {
            json.writeString(value);
        }
    }
}
