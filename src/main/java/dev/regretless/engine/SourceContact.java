package dev.regretless.engine;

import dev.regretless.log.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What this process last found when it tried to read a source. Unlike the source's status, it is in no log.
 *
 * @param fault why the topic cannot be read, if it cannot
 * @param hint more about that, or nothing
 * @param refusal why the model does not take its messages just now, if it does not
 * @param ends each partition's, as they were last heard of
 */
public record SourceContact(
        Topic.@Nullable Fault fault, String hint, @Nullable String refusal, List<Long> ends) {
    public static final SourceContact NONE = new SourceContact(null, "", null, List.of());
}
