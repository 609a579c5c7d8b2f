/** Calls to a running service. */
@NullMarked
package dev.regretless.cli.client;

import org.jspecify.annotations.NullMarked;
