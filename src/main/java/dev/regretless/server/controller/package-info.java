/**
 * The Spring MVC routes. Each reads its request, calls a use case in {@code service}, and returns a record from {@code
 * wire}.
 */
@NullMarked
package dev.regretless.server.controller;

import org.jspecify.annotations.NullMarked;
