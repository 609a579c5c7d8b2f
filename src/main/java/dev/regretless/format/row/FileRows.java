package dev.regretless.format.row;

import dev.regretless.feature.Example;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Rows of a file, which can also be passed on as text. */
public interface FileRows extends RowReader, Closeable {
    /** The row that was read last, as one line of {@link #sourceFormat}, for sending on to a service. */
    String source(Example row);

    Format sourceFormat();

    /** How many rows it has passed, with the blank and the bad ones. A header is none. */
    long rowsRead();

    default boolean isTable() {
        return true;
    }

    /** A table's feature columns. Other formats have none. */
    default List<String> columns() {
        return List.of();
    }

    /** Frees what it has opened itself. */
    @Override
    default void close() throws IOException {}
}
