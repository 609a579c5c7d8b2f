/**
 * The HTTP routes. Every request passes the {@code Gate}, which checks access and answers the four hot routes itself.
 * The others are ordinary controllers.
 */
@NullMarked
package dev.regretless.server.http;

import org.jspecify.annotations.NullMarked;
