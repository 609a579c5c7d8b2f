package dev.regretless.service;

/** Receives what the use cases report for metrics. An implementation must be safe for any thread. */
public interface ServiceMeters {
    /** Counts probabilities that a model has computed. It is called on every prediction, so it must not block. */
    void predicted(String model, int probabilities);

    /** Reports that the parts of a model that have series of their own, such as its challengers, have changed. */
    void partsChanged();
}
