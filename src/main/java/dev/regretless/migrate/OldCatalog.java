package dev.regretless.migrate;

import dev.regretless.model.CatalogContents;
import dev.regretless.model.CatalogEntry;
import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The catalog's events and snapshots of earlier releases. */
public final class OldCatalog {
    private static final Section MODELS = new Section("models", 2);
    private static final Section DELETED = new Section("deleted", 1);

    private OldCatalog() {}

    public static CatalogContents read(StateReader in) throws IOException {
        // Level 1 has no sections. At level 2, the first snapshot of a deployment is empty.
        boolean plain = in.level() == FormatLevel.V1;
        return new CatalogContents(
                in.level(),
                plain || MODELS.enter(in) ? in.getList(Integer.MAX_VALUE, OldCatalog::readEntry) : List.of(),
                plain || DELETED.enter(in)
                        ? in.getList(CatalogContents.REMEMBERED_DELETIONS, StateReader::getString)
                        : List.of());
    }

    public static CatalogEntry readEntry(StateReader in) throws IOException {
        String name = in.getString();
        long incarnation = in.getLong();
        Map<String, Object> settings = Documents.read(in);
        FormatLevel created = in.level() == FormatLevel.V1 ? FormatLevel.V1 : FormatLevel.read(in);
        return new CatalogEntry(
                name,
                incarnation,
                OldSettings.convert(settings, created),
                OldSettings.defaultsAt(created),
                created,
                in.getBoolean());
    }
}
