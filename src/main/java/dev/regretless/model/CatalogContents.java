package dev.regretless.model;

import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.List;

/**
 * What a snapshot of the catalog holds.
 *
 * @param level that of the deployment
 * @param deleted the streams of the latest deleted models, whose storage may still have to be freed
 */
public record CatalogContents(FormatLevel level, List<CatalogEntry> entries, List<String> deleted) {
    public static final int REMEMBERED_DELETIONS = 1000;
    private static final Section SECTION = new Section("catalog", 1);

    public void write(StateSink out) {
        SECTION.begin(out);
        level.write(out);
        out.putLong(entries.size());
        for (CatalogEntry entry : entries) {
            Documents.write(out, entry.formerDefaults());
            entry.write(out);
        }
        out.putLong(deleted.size());
        deleted.forEach(out::putString);
    }

    public static CatalogContents read(StateReader in) throws IOException {
        StateReader.require(SECTION.enter(in), "it is not a catalog");
        return new CatalogContents(
                FormatLevel.read(in),
                in.getList(Integer.MAX_VALUE, entry -> CatalogEntry.read(in, Documents.read(in))),
                in.getList(REMEMBERED_DELETIONS, StateReader::getString));
    }
}
