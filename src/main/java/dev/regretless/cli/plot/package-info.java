/** Line charts as SVG. */
@NullMarked
package dev.regretless.cli.plot;

import org.jspecify.annotations.NullMarked;
