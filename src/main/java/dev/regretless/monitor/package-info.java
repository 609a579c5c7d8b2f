/** Shows when, and in which part of the traffic, something went wrong. It watches a model and never changes it. */
@NullMarked
package dev.regretless.monitor;

import org.jspecify.annotations.NullMarked;
