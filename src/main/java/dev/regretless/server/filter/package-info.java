/**
 * The servlet filters that every request passes, in the order that {@code RequestFilters} gives. They check access,
 * record the request, and answer the four hot routes without Spring MVC.
 */
@NullMarked
package dev.regretless.server.filter;

import org.jspecify.annotations.NullMarked;
