package dev.regretless.log.s3;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * The location of an S3 bucket, and how to access it.
 *
 * @param prefix begins every key, so that deployments can share a bucket
 * @param endpoint the URL of an S3-compatible store, which is then addressed in path style; null for Amazon S3
 * @param accessKey used with {@code secretKey}; if null, the AWS SDK's default credentials chain applies
 * @param partBytes larger snapshots are uploaded in parts of this size, which is at least 5 MiB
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
