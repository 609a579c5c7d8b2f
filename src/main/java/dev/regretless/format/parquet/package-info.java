/** Parquet files, which are read as tables. */
@NullMarked
package dev.regretless.format.parquet;

import org.jspecify.annotations.NullMarked;
