package dev.regretless.format.audit;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.row.RowReader;
import dev.regretless.input.InvalidInputException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Listens to a hasher while one file is read, in any format. It sets each row's time from a column, keeps the text of
 * some other columns, and audits the first rows.
 */
public final class ColumnListener implements ValueListener {
    /** The text of values is checked in this many rows. */
    private static final int VALUE_ROWS = 2000;

    private final FeatureHasher hasher;
    private final @Nullable String timeColumn;
    private final long[] tapped;
    private final String[] texts;
    private final ColumnAudit columns = new ColumnAudit();
    private final ValueAudit values = new ValueAudit();
    private int auditedRows;
    private long rows;

    /**
     * Starts to listen.
     *
     * @param kept the columns whose {@link #text} is wanted
     * @param auditedRows how many rows are audited at most, which is slow
     */
    public ColumnListener(FeatureHasher hasher, @Nullable String timeColumn, List<String> kept, int auditedRows) {
        this.hasher = hasher;
        this.timeColumn = timeColumn;
        this.auditedRows = auditedRows;
        this.tapped = Stream.concat(kept.stream(), Stream.ofNullable(timeColumn))
                .mapToLong(Field::hashOf)
                .toArray();
        this.texts = new String[tapped.length];
        hasher.listen(tapped.length == 0 && auditedRows == 0 ? null : this);
    }

    @Override
    public boolean wants(Field field) {
        for (long hash : tapped) {
            if (hash == field.hash()) {
                return true;
            }
        }
        return isAudited(field)
                || ((field.kind() == FieldKind.TIME || field.kind() == FieldKind.LIST) && rows < auditedRows);
    }

    private boolean isAudited(Field field) {
        return rows < auditedRows
                && field.kind() != FieldKind.IGNORE
                && !field.kind().isComposite();
    }

    @Override
    public void accept(Field field, String name, String written, int position) {
        String text = hasher.normalizedText(written).strip();
        if (text.isEmpty() || hasher.isNull(text)) {
            return;
        }
        for (int i = 0; i < tapped.length; i++) {
            if (tapped[i] == field.hash()) {
                texts[i] = texts[i].isEmpty()
                                || texts[i].length() > hasher.limits().textBytes()
                        ? text
                        : texts[i] + "|" + text;
            }
        }
        if (rows < Math.min(VALUE_ROWS, auditedRows)
                && (field.kind() == FieldKind.TIME
                        || (timeColumn != null && field.hash() == tapped[tapped.length - 1]))) {
            values.acceptTime(field, hasher.times().format() == null ? text : "");
        }
        if (rows < Math.min(VALUE_ROWS, auditedRows) && field.kind() == FieldKind.LIST) {
            values.acceptList(
                    field,
                    text,
                    position != ALONE
                            || text.codePoints()
                                    .anyMatch(it ->
                                            hasher.settings().listSeparators().indexOf(it) >= 0));
        } else if (isAudited(field) && position < ALONE && rows < VALUE_ROWS) {
            values.acceptNamed(field, name, Double.parseDouble(text), position == MEMBER);
        }
        if (isAudited(field) && !field.kind().isLinear()) {
            columns.accept(field, name, text);
        }
        if (isAudited(field) && name.isEmpty() && position >= ALONE && rows < VALUE_ROWS) {
            values.accept(field, text, position);
        }
    }

    void beginRow() {
        Arrays.fill(texts, "");
        if (rows < auditedRows) {
            columns.beginRow();
        }
    }

    /** Ends a row that is otherwise sound. */
    void endRow(Example row, RowReader reader) {
        if (timeColumn != null && !texts[texts.length - 1].isEmpty()) {
            row.setTime(hasher.times().read(timeColumn, texts[texts.length - 1]));
        } else if (timeColumn != null && row.time() == Example.NO_TIME) {
            throw new InvalidInputException(timeColumn, "has no time");
        }
        if (rows < auditedRows) {
            columns.endRow(row);
            values.endRow(reader);
        }
        if (++rows < auditedRows && rows % VALUE_ROWS == 0 && columns.isClear()) {
            auditedRows = (int) rows;
        }
        if (rows == auditedRows && tapped.length == 0) {
            hasher.listen(null);
        }
    }

    /** Opens an input once more. */
    public interface Reopener {
        RowReader open(FeatureHasher hasher) throws IOException;
    }

    /** Lets a hasher's times look through all of an input, if they come to a date whose order is in doubt. */
    public static void allowLookAhead(FeatureHasher hasher, @Nullable String timeColumn, Reopener input) {
        hasher.times().beginFile(() -> {
            var scout = new FeatureHasher(hasher.settings(), hasher.limits());
            scout.readTimesAs(hasher.times());
            var taps = new ColumnListener(scout, timeColumn, List.of(), 0);
            try {
                var rows = new ValidatingRowReader(input.open(scout), scout, taps, any -> {}, Long.MAX_VALUE);
                var row = new Example();
                while (hasher.times().format() == null && rows.next(row)) {
                    row.clear();
                }
            } catch (IOException e) {
                throw new InvalidInputException(String.valueOf(e.getMessage()));
            }
        });
    }

    /** Returns what the last row had in one of the kept columns, which is empty for no value. */
    public String text(int kept) {
        return texts[kept];
    }

    /** The warnings about whole columns. Takes how the caller spells the option that drops one, up to its name. */
    public List<String> columnWarnings(String ignore) {
        return columns.warnings(ignore);
    }

    /** The warnings about single values, each with its place. */
    public List<String> valueWarnings() {
        return values.warnings();
    }
}
