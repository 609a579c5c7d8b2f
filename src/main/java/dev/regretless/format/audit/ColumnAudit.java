package dev.regretless.format.audit;

import dev.regretless.feature.Example;
import dev.regretless.feature.Field;
import dev.regretless.feature.Hashes;
import dev.regretless.input.UserText;
import dev.regretless.table.KeyRing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Checks a file's first rows for columns that have a new value in nearly every row, or that leak the label. In Vowpal
 * Wabbit's text, each name before an equals sign or a number is a column of its own.
 */
final class ColumnAudit {
    private static final int MAX_COLUMNS = 500;
    private static final int MAX_CELLS = 1_000_000;
    private static final int MIN_ROWS = 100;
    private static final int MIN_OF_EACH_LABEL = 10;
    private static final double NEARLY_ALL = 0.9;
    private static final double MISSES_A_RARE_LABEL = 0.05;

    /** A column is clear of both suspicions once it is this far from them, with so many rows of each label. */
    private static final double CLEARLY_NOT_ALL = 0.75;

    private static final double CLEARLY_MISSES = 0.25;
    private static final int CLEARING_LABELS = 50;

    private static final long MISSING = 1;
    private static final long UNSEEN = -1;

    /** Reports of counts mostly have their ratio in a column too. */
    private static final Pattern CLICK_RATE = Pattern.compile("(?i)ctr(\\W.*)?|click.?(through.?)?rate");

    /** Such a number is learned to three significant digits, so it is compared in that way. */
    private static final Pattern FRACTION =
            Pattern.compile("-?\\d{1,20}\\.\\d{0,30}[1-9]\\d{0,30}([eE][-+]?\\d{1,3})?");

    private static final MathContext THREE_DIGITS = new MathContext(3);

    private final Map<Key, Column> columns = new LinkedHashMap<>();

    /** What any column is before its first value. */
    private final Column absent = new Column("", "");

    private int rows;
    private int clicks;
    private int cells;
    private boolean counts;

    private record Key(long field, String name) {}

    /**
     * Predicts each label as the majority label so far for the column's value. A missing value counts as one more
     * value, and so do all values that are seen for the first time.
     */
    private static final class Column {
        final String field;
        final String name;
        final KeyRing leads = new KeyRing(1, MAX_CELLS);
        final long unseen = leads.add(UNSEEN);
        final long missing = leads.add(MISSING);
        long value = MISSING;
        boolean hasLists;
        int fresh;
        int misses;

        Column(String field, String name) {
            this.field = field;
            this.name = name;
        }

        void observe(boolean click) {
            long entry = leads.find(value);
            long lead = leads.get(entry < 0 ? unseen : entry, 0);
            misses += lead != 0 && (lead > 0) != click ? 1 : 0;
            if (entry < 0) {
                fresh++;
                leads.set(unseen, 0, lead + (click ? 1 : -1));
                entry = leads.add(value);
            }
            leads.set(entry, 0, leads.get(entry, 0) + (click ? 1 : -1));
        }
    }

    void beginRow() {
        columns.values().forEach(column -> column.value = MISSING);
    }

    void accept(Field field, String name, String text) {
        var key = new Key(field.hash(), name);
        Column column = columns.get(key);
        if (column == null && columns.size() < MAX_COLUMNS) {
            column = new Column(field.name(), name);
            column.misses = absent.misses;
            column.leads.set(column.missing, 0, absent.leads.get(absent.missing, 0));
            columns.put(key, column);
        }
        if (column != null) {
            column.hasLists |= column.value != MISSING;
            column.value = Hashes.of(
                    text.indexOf('.') >= 0 && FRACTION.matcher(text).matches()
                            ? new BigDecimal(text).round(THREE_DIGITS).toString()
                            : text);
        }
    }

    void endRow(Example row) {
        if (!row.labelled() || cells >= MAX_CELLS) {
            return;
        }
        absent.observe(row.click());
        columns.values().forEach(column -> column.observe(row.click()));
        cells += columns.size();
        rows++;
        clicks += row.click() ? 1 : 0;
        counts |= row.hasCounts();
    }

    /** Whether no column is in doubt, so that more rows need not be checked. */
    boolean isClear() {
        int rarer = Math.min(clicks, rows - clicks);
        return rarer >= CLEARING_LABELS
                && columns.values().stream()
                        .allMatch(it -> it.misses > CLEARLY_MISSES * rarer && it.fresh < CLEARLY_NOT_ALL * rows);
    }

    /** Takes how the caller spells the option that drops a field, up to the name. */
    List<String> warnings(String ignore) {
        int rarer = Math.min(clicks, rows - clicks);
        var warnings = new ArrayList<String>();
        for (Column column : columns.values()) {
            String field = UserText.quote(column.field);
            String subject = column.name.isEmpty() ? "column " + field : UserText.quote(column.name) + " in " + field;
            boolean leaks = counts
                    ? CLICK_RATE.matcher(column.field).matches()
                    : rarer >= MIN_OF_EACH_LABEL && column.misses <= MISSES_A_RARE_LABEL * rarer;
            if (leaks) {
                warnings.add(subject + " gives the label away, so the results are too good to be true; "
                        + (column.name.isEmpty() ? "use " + ignore + field : "leave it out"));
            } else if (rows >= MIN_ROWS && !column.hasLists && column.fresh >= NEARLY_ALL * rows) {
                warnings.add(subject + " is new in nearly every row, like an id or a time; consider "
                        + (column.name.isEmpty() ? ignore + field : "leaving it out"));
            }
        }
        return warnings;
    }
}
