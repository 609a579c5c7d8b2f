/**
 * Durable logs and snapshot stores over bytes, and the topics that sources read. {@code file}, {@code kafka} and {@code
 * s3} implement them, and {@code replica} keeps a state machine up to date with a log. None of it knows what a model
 * is.
 */
@NullMarked
package dev.regretless.log;

import org.jspecify.annotations.NullMarked;
