/**
 * The click join of format level 1. It is kept unchanged so that logs of the first release replay with the same
 * checksums, and it hands its impressions over when a model's level is raised.
 */
@NullMarked
package dev.regretless.join.level1;

import org.jspecify.annotations.NullMarked;
