package dev.regretless.format.table;

import dev.regretless.format.row.Counts;
import dev.regretless.format.row.Dialect;
import dev.regretless.input.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a report of counts that are no data: totals, which would count the rest twice, and footers. */
final class ReportTotals {
    private static final int MAX_WARNINGS = 10;

    /** With fewer impressions, a row may equal a sum by chance. */
    private static final int LEAST_SUM = 100;

    /** Its first group is set if it could hardly be the name of an ad. */
    private static final Pattern WORD =
            Pattern.compile("(?iuU)(grand |sub-?|(?=[^:]*:))?(totals?|totale|totaal|totalt|sum|summe|summa"
                    + "|gesamt\\w*|ergebnis|razem|suma|toplam|итого|всего"
                    + "|合計|合计|总计|총계|합계)( ?[:(].*| - .*| général| general| geral)?");

    /** A row that was written with another separator is bad, and no note. */
    private static final Pattern OTHER_CELLS = Pattern.compile("[,;|\\t]\\d+[,;|\\t]|[;|\\t]\\d+$");

    private final Columns columns;
    private final Dialect dialect;
    private final int width;
    private final Matcher word = WORD.matcher("");
    private final List<String> warnings = new ArrayList<>();
    private Sum all = Sum.NONE;
    private Sum sinceTotal = Sum.NONE;
    private Sum first = Sum.NONE;
    private long firstLine;
    private long findings;

    private record Sum(long clicks, long impressions, long rows) {
        static final Sum NONE = new Sum(0, 0, 0);

        Sum plus(Sum other) {
            return new Sum(clicks + other.clicks, impressions + other.impressions, rows + other.rows);
        }

        boolean isAsLargeAs(Sum other) {
            return clicks == other.clicks && impressions == other.impressions;
        }

        /** Whether it is the sum of several rows that are as large as this one, and not by chance. */
        boolean isSummedBy(Sum row) {
            return rows > 1 && clicks > 0 && impressions >= LEAST_SUM && isAsLargeAs(row);
        }
    }

    ReportTotals(Columns columns, Dialect dialect, int width) {
        this.columns = columns;
        this.dialect = dialect;
        this.width = width;
    }

    /** Takes each row before it is read, and returns whether it is to be passed over. */
    boolean passesOver(Cells cells, long line) {
        boolean named = isNamed(cells);
        Sum row = cells.count() == width ? counts(cells) : null;
        if (row == null) {
            return (named
                            || (cells.count() == 1
                                    && width > 2
                                    && !OTHER_CELLS.matcher(cells.get(0)).find()))
                    && pass(line, "a total or a note");
        }
        boolean summed = all.isSummedBy(row) || sinceTotal.isSummedBy(row);
        boolean couldBeTotal = row.impressions >= all.impressions || sinceTotal.isAsLargeAs(row);
        if (named
                ? couldBeTotal || word.group(1) != null
                : summed && cells.get(0).isBlank()) {
            sinceTotal = Sum.NONE;
            return pass(line, "a total");
        } else if (named || summed) {
            warn(line, "looks like a total, and was learned. If it is one, delete it");
        }
        if (all.rows == 0) {
            first = row;
            firstLine = line;
        }
        all = all.plus(row);
        sinceTotal = sinceTotal.plus(row);
        return false;
    }

    /** The word is in one of the first cells, or in the last. */
    private boolean isNamed(Cells cells) {
        for (int c = 0; c < cells.count(); c = c < 2 ? c + 1 : Math.max(c + 1, cells.count() - 1)) {
            if (!cells.startsWithDigit(c) && word.reset(cells.get(c).strip()).matches()) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Sum counts(Cells cells) {
        try {
            return new Sum(count(cells, Counts.CLICKS), count(cells, Counts.IMPRESSIONS), 1);
        } catch (InvalidInputException reportedWhenItIsRead) {
            return null;
        }
    }

    private int count(Cells cells, String member) {
        return columns.column(member) < width ? Counts.parse(member, cells.get(columns.column(member)), dialect) : 0;
    }

    private boolean pass(long line, String what) {
        warn(line, "is " + what + ", and was passed over");
        return true;
    }

    private void warn(long line, String finding) {
        if (findings++ < MAX_WARNINGS) {
            warnings.add("line " + line + " " + finding);
        }
    }

    /** A total with no name that comes first shows only at the end. */
    Stream<String> warnings() {
        var rest = new Sum(all.clicks - first.clicks, all.impressions - first.impressions, all.rows - 1);
        return Stream.concat(
                Stream.of("line " + firstLine
                                + " is the sum of the rest, so all is counted twice. If it is a total, delete it")
                        .filter(warning -> rest.isSummedBy(first)),
                Stream.concat(
                        warnings.stream(),
                        Stream.of((findings - MAX_WARNINGS) + " more lines are, or look like, totals or notes")
                                .filter(more -> findings > MAX_WARNINGS)));
    }
}
