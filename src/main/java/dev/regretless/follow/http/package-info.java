/** The one way in which followers, the Java client and the command line call a service. */
@NullMarked
package dev.regretless.follow.http;

import org.jspecify.annotations.NullMarked;
