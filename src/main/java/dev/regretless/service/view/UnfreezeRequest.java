package dev.regretless.service.view;

import dev.regretless.input.Options;
import java.util.Map;

/**
 * The body of an unfreeze, which may be absent.
 *
 * @param learn whether what came during the freeze is learned too
 */
public record UnfreezeRequest(boolean learn) {
    public static UnfreezeRequest read(Map<?, ?> document) {
        var options = new Options(document);
        boolean learn = options.flag("learn", false);
        options.finish();
        return new UnfreezeRequest(learn);
    }
}
