/**
 * What filters and controllers share: reading bodies and query strings within limits, shedding load, and answering with
 * errors.
 */
@NullMarked
package dev.regretless.server.http;

import org.jspecify.annotations.NullMarked;
