package dev.regretless.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Gives each Parquet value the text that it has in a CSV file of the same table, so that both are read alike. */
final class ParquetValues {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final double SMALLEST_PLAIN = 1e-4;

    private ParquetValues() {}

    /** Returns the way to read a column's current value, in UTF-8. It gives an empty text for NaN. */
    static Function<ColumnReader, byte[]> of(PrimitiveType type) {
        if (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation) {
            return column -> column.getBinary().getBytesUnsafe();
        }
        Function<ColumnReader, String> text = text(type);
        return column -> text.apply(column).getBytes(UTF_8);
    }

    private static Function<ColumnReader, String> text(PrimitiveType type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        if (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation stamp) {
            ChronoUnit unit = ChronoUnit.valueOf(stamp.getUnit().name());
            return column ->
                    timestamp(Instant.EPOCH.plus(column.getLong(), unit)) + (stamp.isAdjustedToUTC() ? "+00:00" : "");
        }
        if (meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation) {
            // The library gives a small one an exponent, as in 0E-18.
            return stored(type).andThen(text -> new BigDecimal(text).toPlainString());
        }
        return stored(type);
    }

    private static Function<ColumnReader, String> stored(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> column -> Boolean.toString(column.getBoolean());
            case INT32 -> column -> type.stringifier().stringify(column.getInteger());
            case INT64 -> column -> type.stringifier().stringify(column.getLong());
            case FLOAT -> column -> number(Float.toString(column.getFloat()));
            case DOUBLE -> column -> number(Double.toString(column.getDouble()));
            case INT96 -> column -> impalaTimestamp(column.getBinary());
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                type.getLogicalTypeAnnotation() == null
                        ? column -> bytes(column.getBinary())
                        : column -> type.stringifier().stringify(column.getBinary());
        };
    }

    static boolean isNumber(PrimitiveType type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        return meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation
                || meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation
                || (meaning == null && type.getPrimitiveTypeName().name().matches("INT32|INT64|FLOAT|DOUBLE"));
    }

    /** Java writes an exponent much sooner than other languages do, and in another way. */
    private static String number(String text) {
        if (text.indexOf('E') < 0) {
            return text.equals("NaN") ? "" : text.replace("Infinity", "inf");
        }
        BigDecimal value = new BigDecimal(text).stripTrailingZeros();
        return Math.abs(value.doubleValue()) >= SMALLEST_PLAIN
                ? value.toPlainString()
                : String.format(Locale.ROOT, "%." + (value.precision() - 1) + "e", value);
    }

    private static String timestamp(Instant time) {
        return time.toString().replace('T', ' ').replace("Z", "");
    }

    /** Spark and Hive write the nanoseconds of the day, and then the Julian day. */
    private static String impalaTimestamp(Binary value) {
        ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanos = bytes.getLong();
        return timestamp(Instant.EPOCH
                .plus(bytes.getInt() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS)
                .plusNanos(nanos));
    }

    /** Old writers do not mark text as such. Bytes that are no text, such as a digest, become hexadecimal. */
    private static String bytes(Binary value) {
        String text = value.toStringUsingUTF8();
        return text.indexOf('\uFFFD') < 0 ? text : HexFormat.of().formatHex(value.getBytes());
    }
}
