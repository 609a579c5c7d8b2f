/** The Prometheus metrics. No label takes its value from a request, apart from the names that an admin has created. */
@NullMarked
package dev.regretless.server.metrics;

import org.jspecify.annotations.NullMarked;
