/**
 * The JSON of the public API. A record's components are its JSON members, in order, so a change here changes the API
 * and {@code openapi.yaml}. No internal record is serialised: each view copies from one in its {@code of} method. The
 * command line uses these records too, so they must not depend on Spring.
 */
@NullMarked
package dev.regretless.service.view;

import org.jspecify.annotations.NullMarked;
