package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.regretless.follow.ModelCopy;
import dev.regretless.follow.http.ServiceAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A follower's copy of a model.
 *
 * @param status {@code following}, or {@code loading} while there is no copy
 * @param follows the address that it follows
 */
public record CopyView(
        String name,
        String status,
        String follows,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long version,
        double stalenessSeconds,
        @Nullable String problem,
        long memoryBytes,
        List<String> unknownFields) {
    public static CopyView of(ModelCopy.Status copy, ServiceAddress service) {
        boolean loaded = copy.version() >= 0;
        return new CopyView(
                copy.name(),
                loaded ? "following" : "loading",
                service.root(),
                loaded ? copy.version() : null,
                (double) copy.staleness().toMillis() / 1000,
                copy.problem(),
                copy.memoryBytes(),
                copy.unknownFields());
    }
}
