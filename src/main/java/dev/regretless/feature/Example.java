package dev.regretless.feature;

import org.jspecify.annotations.Nullable;

/** One row: its features before crossing, and what happened. It is reused from row to row, by one thread. */
public final class Example {
    /** The {@link #time} of a row whose sender gave none. */
    public static final long NO_TIME = -1;

    /** The most {@link #impressions} that one row may have. */
    public static final int MAX_IMPRESSIONS = 1_000_000_000;

    /** The most that a conversion or a bid may be worth. */
    public static final double MAX_VALUE = 1e15;

    private final Features features;
    private long id;

    private int clicks;
    private int impressions;
    private double weight = 1;
    private double served = Double.NaN;
    private double value = Double.NaN;
    private double propensity = Double.NaN;
    private @Nullable Assignment assignment;

    public Example() {
        this(new Features());
    }

    Example(Features features) {
        this.features = features;
    }

    public void clear() {
        features.clear();
        id = 0;
        clicks = 0;
        impressions = 0;
        weight = 1;
        served = Double.NaN;
        value = Double.NaN;
        propensity = Double.NaN;
        assignment = null;
    }

    /** Becomes a copy of {@code other}. */
    public Example set(Example other) {
        features.set(other.features);
        id = other.id;
        clicks = other.clicks;
        impressions = other.impressions;
        weight = other.weight;
        served = other.served;
        value = other.value;
        propensity = other.propensity;
        assignment = other.assignment;

        return this;
    }

    public Features features() {
        return features;
    }

    /** The hash of the event's id, or 0 if it has none. */
    public long id() {
        return id;
    }

    public void setId(long id) {
        this.id = id;
    }

    public boolean labelled() {
        return impressions > 0;
    }

    /** Whether it has any click. */
    public boolean click() {
        return clicks > 0;
    }

    public void setLabel(boolean clicked) {
        setCounts(clicked ? 1 : 0, 1);
    }

    /** Makes it stand for so many showings, each of the row's weight. One showing is a label, and none is no label. */
    public void setCounts(int clickCount, int impressionCount) {
        clicks = clickCount;
        impressions = impressionCount;
    }

    /** Whether it stands for more than one showing. */
    public boolean hasCounts() {
        return impressions > 1;
    }

    public int impressions() {
        return impressions;
    }

    public int clicks() {
        return clicks;
    }

    /** The showings that were not clicked. */
    public int others() {
        return impressions - clicks;
    }

    /** The probability that was served for this impression, or NaN if the caller did not say. */
    public double served() {
        return served;
    }

    public void setServed(double probability) {
        served = probability;
    }

    /** What its click or conversion was worth, or NaN if the caller did not say. */
    public double value() {
        return value;
    }

    public void setValue(double worth) {
        value = worth;
    }

    /** The chance that its sender's policy had of choosing it, or NaN. No batch keeps it, since no model uses it. */
    public double propensity() {
        return propensity;
    }

    public void setPropensity(double chance) {
        propensity = chance;
    }

    /** Null unless its sender named an arm. */
    public @Nullable Assignment assignment() {
        return assignment;
    }

    public void assign(@Nullable Assignment given) {
        assignment = given;
    }

    /** When it happened, in epoch milliseconds, or {@link #NO_TIME}. */
    public long time() {
        return features.time();
    }

    public void setTime(long epochMillis) {
        features.setTime(epochMillis);
    }

    public double weight() {
        return weight;
    }

    public void setWeight(double weight) {
        this.weight = weight;
    }

    /** Whether every number is in range. A row from a forged snapshot may not be. */
    public boolean isSound() {
        boolean sound = weight > 0 && Double.isFinite(weight + features.offset()) && !(served < 0 || served > 1);
        sound &= !(value < 0 || value > MAX_VALUE);
        sound &= assignment == null || (assignment.bid() >= 0 && assignment.bid() <= MAX_VALUE);
        for (int i = 0; i < features.size(); i++) {
            sound &= features.key(i) != 0 && Double.isFinite(features.value(i));
        }
        return sound;
    }
}
