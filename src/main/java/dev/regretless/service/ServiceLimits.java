package dev.regretless.service;

import dev.regretless.feature.InputLimits;
import dev.regretless.format.request.RequestLimits;

/**
 * The limits that the use cases enforce.
 *
 * @param input what one row may hold
 * @param request what one request may hold
 * @param bodyBytes the most that a body may unpack to
 * @param recordBytes the largest size of one request's rows, as the log stores them
 * @param concurrentWrites how many writes may be parsing or waiting for the log at once
 */
public record ServiceLimits(
        InputLimits input, RequestLimits request, long bodyBytes, long recordBytes, int concurrentWrites) {}
