package dev.regretless.format.row;

import dev.regretless.feature.Assignment;
import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Hashes;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.List;

/** Gives a row all that is no feature, from the members of a JSON event or the cells of a table alike. */
public final class RowMembers {
    public static final String PROPENSITY = "propensity";

    /** How a row was chosen: by which arm, for which unit and bid, and with what chance. */
    public static final List<String> CHOICE = List.of("arm", "unit", "bid", PROPENSITY);

    private static final int ABSENT = -1;
    private static final int MOST_EXCESS = 100;

    private final FeatureHasher hasher;
    private final Dialect dialect;
    private int clicks;
    private int impressions;
    private long arm;
    private long unit;
    private double bid;
    private long cappedRows;

    public RowMembers(FeatureHasher hasher, Dialect dialect) {
        this.hasher = hasher;
        this.dialect = dialect;
    }

    public void begin() {
        clicks = ABSENT;
        impressions = ABSENT;
        arm = 0;
        unit = 0;
        bid = 1;
    }

    /** Takes a member that is not absent, under the name that it has in the row. */
    public void set(String member, String name, String text, Example into) {
        switch (member) {
            case Labels.FIELD -> into.setLabel(Labels.parse(name, text));
            case Counts.CLICKS -> clicks = Counts.parse(name, text, dialect);
            case Counts.IMPRESSIONS -> impressions = Counts.parse(name, text, dialect);
            case Values.FIELD -> into.setValue(Values.parse(name, text));
            case "id" -> into.setId(id(name, text));
            case "time" -> into.setTime(hasher.times().ofEvent(name, text, System.currentTimeMillis()));
            case "probability" -> into.setServed(probability(name, text));
            case "weight" -> into.setWeight(hasher.limits().checkedWeight(weight(name, text)));
            case "arm" -> arm = id(name, text);
            case "unit" -> unit = id(name, text);
            case "bid" -> bid = Values.parse(name, text);
            default -> into.setPropensity(propensity(name, text));
        }
    }

    public boolean hasCounts() {
        return clicks != ABSENT || impressions != ABSENT;
    }

    /** Ends a row. With no impressions it has no label, and so is not learned. */
    public void end(Example into) {
        into.assign(arm == 0 ? null : new Assignment(arm, unit, bid));
        if (!hasCounts()) {
            return;
        } else if (into.labelled()) {
            throw new InvalidInputException(
                    Labels.FIELD, "cannot stand beside 'clicks' and 'impressions', which replace it");
        } else if (clicks == ABSENT || impressions == ABSENT) {
            throw new InvalidInputException(
                    clicks == ABSENT ? Counts.CLICKS : Counts.IMPRESSIONS,
                    "is missing; 'clicks' and 'impressions' go together, so write 0 for none");
        }
        if (clicks > 2L * impressions + MOST_EXCESS) {
            throw new InvalidInputException(
                    Counts.CLICKS,
                    "there are far more clicks (" + clicks + ") than impressions (" + impressions
                            + "); are the two swapped?");
        }
        // A report counts a click on the day that it came, which may be after that of its impression.
        cappedRows += clicks > impressions ? 1 : 0;
        into.setCounts(Math.min(clicks, impressions), impressions);
    }

    public List<String> warnings() {
        return cappedRows == 0
                ? List.of()
                : List.of(cappedRows + " rows have more clicks than impressions, and were capped at their impressions");
    }

    private long id(String name, String text) {
        hasher.limits().checkLength(name, text.length());
        return text.isEmpty() ? 0 : Hashes.ofId(text);
    }

    private static double weight(String name, String text) {
        double weight = Decimal.parse(text);
        if (Double.isNaN(weight)) {
            throw new InvalidInputException(name, UserText.quote(text) + " is not a weight");
        }
        return weight;
    }

    private static double probability(String name, String text) {
        double probability = Decimal.parse(text);
        if (!(probability >= 0 && probability <= 1)) {
            throw new InvalidInputException(name, "must be from 0 to 1");
        }
        return probability;
    }

    /** Returns the number that a text spells, or refuses it under the name of its column. */
    public static double propensity(String column, String text) {
        double chance = Decimal.parse(text);
        if (!(chance > 0 && chance <= 1)) {
            throw new InvalidInputException(column, UserText.quote(text) + " is not a propensity above 0 and up to 1");
        }
        return chance;
    }
}
