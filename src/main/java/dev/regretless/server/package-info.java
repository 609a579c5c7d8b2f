/**
 * The service: its settings, and the wiring of engine, routes and metrics. Only this package and those
 * in it know Spring.
 */
@NullMarked
package dev.regretless.server;

import org.jspecify.annotations.NullMarked;
