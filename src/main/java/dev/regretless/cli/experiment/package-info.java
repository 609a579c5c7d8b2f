/** Experiments that test the papers' claims on generated data, with the service's own learners. */
@NullMarked
package dev.regretless.cli.experiment;

import org.jspecify.annotations.NullMarked;
