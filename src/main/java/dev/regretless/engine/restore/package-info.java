/** Undo, rollback and upload: a state is built aside and stored, and an event in the log then names it. */
@NullMarked
package dev.regretless.engine.restore;

import org.jspecify.annotations.NullMarked;
