/** Snapshots in an S3-compatible bucket. */
@NullMarked
package dev.regretless.store.s3;

import org.jspecify.annotations.NullMarked;
