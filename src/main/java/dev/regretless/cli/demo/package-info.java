/** A simulated ad server. */
@NullMarked
package dev.regretless.cli.demo;

import org.jspecify.annotations.NullMarked;
