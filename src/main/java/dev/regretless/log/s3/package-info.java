/** Snapshots in an S3-compatible bucket. */
@NullMarked
package dev.regretless.log.s3;

import org.jspecify.annotations.NullMarked;
