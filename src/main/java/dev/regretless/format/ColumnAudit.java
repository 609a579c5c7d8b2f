package dev.regretless.format;

import dev.regretless.error.UserText;
import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.Tags;
import dev.regretless.table.KeyRing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Checks a table's first rows for columns that have a new value in nearly every row, or that leak the label. */
public final class ColumnAudit {
    private static final int ROWS = 20_000;
    private static final int MIN_ROWS = 100;
    private static final int MIN_OF_EACH_LABEL = 10;
    private static final double NEARLY_ALL = 0.9;
    private static final double MISSES_A_RARE_LABEL = 0.05;

    /** Reports of counts mostly have their ratio in a column too. */
    private static final Pattern CLICK_RATE = Pattern.compile("(?i)ctr(\\W.*)?|click.?(through.?)?rate");

    private final Map<Integer, Column> byField = new LinkedHashMap<>();
    private int rows;
    private int clicks;
    private boolean counts;

    /**
     * Predicts each label as the majority label so far for the column's value. A missing value counts as one more
     * value, and so do all values that are seen for the first time.
     */
    private static final class Column {
        final String name;
        final KeyRing leads = new KeyRing(1, ROWS + 2);
        final long unseen = leads.add(-1);
        long value;
        int fresh;
        int misses;

        Column(String name) {
            this.name = name;
            leads.add(0);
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
            value = 0;
        }
    }

    public ColumnAudit(List<Field> fields) {
        fields.stream()
                .filter(field -> field.kind() == FieldKind.AUTO || field.kind() == FieldKind.CATEGORY)
                .forEach(field -> byField.put(Tags.of(field.hash(), Tags.CATEGORY), new Column(field.name())));
    }

    public void observe(Example row) {
        if (rows == ROWS || byField.isEmpty() || !row.labelled()) {
            return;
        }
        Features x = row.features();
        for (int i = 0; i < x.size(); i++) {
            Column column = byField.get(x.tag(i));
            if (column != null) {
                column.value = x.key(i);
            }
        }
        byField.values().forEach(column -> column.observe(row.click()));
        rows++;
        clicks += row.click() ? 1 : 0;
        counts |= row.hasCounts();
    }

    /** Takes how the caller spells the option that drops a column, up to the name. */
    public List<String> warnings(String ignore) {
        int rarer = Math.min(clicks, rows - clicks);
        var warnings = new ArrayList<String>();
        for (Column column : byField.values()) {
            String name = UserText.quote(column.name);
            boolean leaks = counts
                    ? CLICK_RATE.matcher(column.name).matches()
                    : rarer >= MIN_OF_EACH_LABEL && column.misses <= MISSES_A_RARE_LABEL * rarer;
            if (leaks) {
                warnings.add("column " + name + " gives the label away, so the results are too good to be true; use "
                        + ignore + name);
            } else if (rows >= MIN_ROWS && column.fresh >= NEARLY_ALL * rows) {
                warnings.add("column " + name + " is new in nearly every row, like an id or a time; consider " + ignore
                        + name);
            }
        }
        return warnings;
    }
}
