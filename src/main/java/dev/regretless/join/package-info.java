/**
 * Joins clicks to impressions, and keeps a late or lossy feed from biasing the labels. All of it is state that the log
 * drives, so replicas agree. {@link dev.regretless.join.ClickJoin} describes how the parts fit.
 */
@NullMarked
package dev.regretless.join;

import org.jspecify.annotations.NullMarked;
