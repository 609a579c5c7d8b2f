package dev.regretless.server;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A reason not to start that the operator can fix. It is shown with the remedy, and without a stack trace. */
final class StartRefused extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String action;

    StartRefused(String reason, String action) {
        super(reason);
        this.action = action;
    }

    /** Formats the report. Spring finds it through {@code spring.factories}. */
    static final class Analyzer extends AbstractFailureAnalyzer<StartRefused> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, StartRefused cause) {
            return new FailureAnalysis(cause.getMessage(), cause.action, cause);
        }
    }
}
