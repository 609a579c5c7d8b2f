/**
 * The JSON of the public API, which the command line prints too. A record's components are its JSON members, in order,
 * so a change here changes the API and {@code openapi.yaml}. Where a record of another package has the right members
 * already, it is sent as it is.
 */
@NullMarked
package dev.regretless.service.view;

import org.jspecify.annotations.NullMarked;
