/**
 * The use cases, each with its limits and metrics. They know nothing of HTTP, Spring or Micrometer, so any transport
 * can call them, from any thread. A caller looks a model up with {@code ModelService.find} and passes it to the others.
 */
@NullMarked
package dev.regretless.service;

import org.jspecify.annotations.NullMarked;
