package dev.regretless.format;

import java.util.List;

/** Rows of a file, which can also be passed on as text. */
public interface FileRows extends RowReader {
    /** The last row as one line of {@link #sourceFormat}, for sending on to a service. */
    String source();

    Format sourceFormat();

    /** A table's feature columns. Other formats have none. */
    default List<String> columns() {
        return List.of();
    }

    /** The last row's text in each of the {@link #columns}. */
    default List<String> cells() {
        return List.of();
    }
}
