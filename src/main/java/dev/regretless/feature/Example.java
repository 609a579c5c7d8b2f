package dev.regretless.feature;

/** One row: its features before crossing, and what happened. It is reused from row to row, by one thread. */
public final class Example {
    /** The {@link #time} of a row whose sender gave none. */
    public static final long NO_TIME = -1;

    private final Features features = new Features();
    private long id;
    private boolean labelled;
    private boolean click;
    private double weight = 1;
    private double served = Double.NaN;
    private long time = NO_TIME;

    public void clear() {
        features.clear();
        id = 0;
        labelled = false;
        click = false;
        weight = 1;
        served = Double.NaN;
        time = NO_TIME;
    }

    /** Becomes a copy of {@code other}. */
    public Example set(Example other) {
        features.set(other.features);
        id = other.id;
        labelled = other.labelled;
        click = other.click;
        weight = other.weight;
        served = other.served;
        time = other.time;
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
        return labelled;
    }

    public boolean click() {
        return click;
    }

    public void setLabel(boolean clicked) {
        labelled = true;
        click = clicked;
    }

    /** The probability that was served for this impression, or NaN if the caller did not say. */
    public double served() {
        return served;
    }

    public void setServed(double probability) {
        served = probability;
    }

    /** When it happened, in epoch milliseconds, or {@link #NO_TIME}. */
    public long time() {
        return time;
    }

    public void setTime(long epochMillis) {
        time = epochMillis;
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
        for (int i = 0; i < features.size(); i++) {
            sound &= features.key(i) != 0 && Double.isFinite(features.value(i));
        }
        return sound;
    }
}
