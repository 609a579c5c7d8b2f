/**
 * The HTTP server: its settings, and the wiring of the engine, the use cases, the routes and the metrics. Only this
 * package and its subpackages depend on Spring.
 */
@NullMarked
package dev.regretless.server;

import org.jspecify.annotations.NullMarked;
