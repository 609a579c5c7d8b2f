package dev.regretless.engine;

/** What is wrong with a model in this process, as opposed to its feeds. */
public enum ModelFault {
    /** A record of its log cannot be applied. It serves the state from before that record. */
    HALTED,
    /** The latest write to its log, or its latest snapshot, has failed. */
    STORAGE_FAILING,
    /** Most of the latest requests to one of its routes were refused. */
    REQUESTS_REFUSED
}
