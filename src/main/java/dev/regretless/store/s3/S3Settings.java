package dev.regretless.store.s3;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Where the bucket is.
 *
 * @param prefix begins every key, so that deployments can share a bucket
 * @param endpoint of a store other than Amazon's; the bucket's name then goes in the path
 * @param accessKey with {@code secretKey}; without them the AWS SDK looks in its usual places
 * @param partBytes larger snapshots are sent in parts of this size, at least 5 MiB
 */
public record S3Settings(
        String bucket,
        String prefix,
        String region,
        @Nullable URI endpoint,
        @Nullable String accessKey,
        @Nullable String secretKey,
        long partBytes) {
    @Override
    public String toString() {
        return "s3://" + bucket + "/" + prefix;
    }
}
