package dev.regretless.service.view;

import dev.regretless.input.Options;
import java.util.Map;

/** The body of a rollback, which names a kept snapshot. */
public record RollbackRequest(String snapshot) {
    public static RollbackRequest read(Map<?, ?> document) {
        var options = new Options(document);
        Object snapshot = options.raw("snapshot", 0);
        options.finish();
        if (!(snapshot instanceof String id)) {
            throw options.invalid("snapshot", "must be the id of a kept snapshot");
        }
        return new RollbackRequest(id);
    }
}
