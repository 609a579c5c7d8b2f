package dev.regretless.learn;

import dev.regretless.feature.Features;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.BoundedMemory;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalDouble;

/** An online logistic learner. One thread at a time may call the methods declared here, while any number score. */
public interface Learner extends Scorer {
    /** Returns exactly what {@link #logit} would. It may be faster, since it may keep what it has read. */
    default double score(Features x) {
        return logit(x);
    }

    /** Learns one example, and returns exactly what {@link #logit} would have returned just before, even NaN. */
    double learn(Features x, boolean click, double weight);

    /** The same, for an example that was served with a probability, which is NaN if it is not known. */
    default double learn(Features x, boolean click, double weight, double served) {
        return learn(x, click, weight);
    }

    /**
     * Learns many showings of one row, and returns exactly what {@link #logit} would have returned just before. By
     * default they are learned in the small steps of {@link CountSteps}.
     *
     * @param clicks the total weight of the showings that were clicked
     * @param others the total weight of the rest. Neither is negative, and at least one is positive.
     */
    default double learnCounts(Features x, double clicks, double others) {
        return CountSteps.learn(this, x, clicks, others);
    }

    /** Notes that a row with a time has been shown. It is learned later, with the same time, or never. */
    default void show(Features x) {}

    /**
     * Tells it what its rows do not, before any row of an event. Neither is stored.
     *
     * @param wallMillis no row was really shown later than this
     * @param windowMillis how long after its showing a labelled example is taken to come
     */
    default void setClock(long wallMillis, long windowMillis) {}

    /** Learns every row that it still holds back, so that their features are in its tables. */
    default void settle() {}

    /** Returns the input vector that the last {@link #learn} of {@code x} used. Regret is measured on this input. */
    default Features seen(Features x) {
        return x;
    }

    /** Returns the radius B if {@link #seen} is dense, in which case its keys are the coordinates 0 to d − 1. */
    default OptionalDouble denseRadius() {
        return OptionalDouble.empty();
    }

    /** Returns the theoretical bound on the regret so far, if the theorem's conditions have held throughout. */
    default OptionalDouble bound() {
        return OptionalDouble.empty();
    }

    /** Returns what it has found so far, or nothing if it does not look for interactions. */
    default Optional<Interactions> interactions() {
        return Optional.empty();
    }

    BoundedMemory table();

    @Override
    default boolean[] knows(Features x) {
        return table().holds(x);
    }

    /** The heap that it holds outside its table, which is mostly its matrices. */
    default long matrixBytes() {
        return 0;
    }

    void write(StateSink out);

    /** Loads what {@link #write} wrote into a new learner with the same settings. */
    void read(StateReader in) throws IOException;

    /** Loads what {@link #writeWeights} wrote into a new learner with the same settings, which may then only score. */
    void readWeights(StateReader in) throws IOException;
}
