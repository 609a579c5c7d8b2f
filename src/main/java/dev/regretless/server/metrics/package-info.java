/**
 * The Prometheus metrics. A caller cannot create series: the only label values that come from requests are the names of
 * models and challengers that an admin has created.
 */
@NullMarked
package dev.regretless.server.metrics;

import org.jspecify.annotations.NullMarked;
