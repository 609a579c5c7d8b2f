package dev.regretless.format.table;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.format.json.JsonOutline;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.LineReader;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.text.Text;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON Lines whose objects are the rows of a table, as pandas and Spark write them. A line may leave columns out. */
public final class FlatJsonLines extends LineReader {
    private static final int SAMPLE_BYTES = 1 << 20;

    private final FlatJsonObjects objects;
    private @Nullable Columns columns;

    /** The columns of the first line that are no fields. Every later line is given them too. */
    private List<String> reserved = List.of();

    public FlatJsonLines(InputStream text, FeatureHasher hasher, ReadOptions options) {
        super(text);
        this.objects = new FlatJsonObjects(hasher, options);
    }

    /** The first line decides. */
    public static boolean isFlat(InputStream text, RowKind kind) throws IOException {
        if (kind == RowKind.IMPRESSION || kind == RowKind.CLICK) {
            return false;
        }
        return new JsonOutline(Text.firstLine(text, SAMPLE_BYTES), kind, "time").isFlat();
    }

    @Override
    protected boolean parse(Example into) throws UnreadableInputException {
        List<String> found = objects.split(text, start, end, (name, value) -> false);
        if (columns == null) {
            try {
                reserved = objects.columns(found, List.of()).names(false);
            } catch (InvalidInputException e) {
                throw new UnreadableInputException(locate(e));
            }
        }
        columns = objects.columns(found, reserved);
        columns.read(objects.cells(), into);
        return true;
    }

    @Override
    public boolean isTable() {
        return true;
    }

    @Override
    public String source() {
        return requireNonNull(columns).asJson(objects.cells());
    }

    @Override
    public Format sourceFormat() {
        return Format.JSONL;
    }
}
