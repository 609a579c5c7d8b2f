package dev.regretless.service.view;

import dev.regretless.input.Options;
import java.util.Map;

/** The body of a promotion, which may be absent. */
public record PromoteRequest(boolean onlyIfBetter) {
    private enum Requirement {
        BETTER
    }

    public static PromoteRequest read(Map<?, ?> document) {
        var options = new Options(document);
        boolean required = options.has("require");
        options.choice("require", Requirement.BETTER);
        options.finish();
        return new PromoteRequest(required);
    }
}
