package dev.regretless.state;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * A named part of a snapshot. Sections are written and read in a fixed order. A section that is absent from a snapshot
 * keeps its default, so adding a section changes no other.
 *
 * @param layouts the level that introduced the section, and then each level that changed its contents. The section's
 *     stored version is the number of these levels that the snapshot's level includes.
 */
public record Section(String name, List<FormatLevel> layouts) {
    /** Loads a section into an object that holds its default. */
    public interface Loader {
        void load(StateReader in) throws IOException;
    }

    /** A section with the methods that write and load it. */
    public record Binding(Section section, Consumer<StateSink> writer, Loader loader) {
        public void write(StateSink out) {
            if (section.begin(out)) {
                writer.accept(out);
            }
        }

        public void read(StateReader in) throws IOException {
            if (section.enter(in)) {
                loader.load(in);
            }
        }
    }

    public static Section of(String name, FormatLevel... layouts) {
        return new Section(name, List.of(layouts));
    }

    public Binding bind(Consumer<StateSink> writer, Loader loader) {
        return new Binding(this, writer, loader);
    }

    /**
     * Writes the section's header and returns true, or returns false if the level being written has no such section.
     */
    public boolean begin(StateSink out) {
        long version = version(out.level());
        if (version > 0 && isFramed(out.level())) {
            out.putSectionMark();
            out.putString(name);
            out.putLong(version);
        }
        return version > 0;
    }

    /** Reads the section's header and returns true if the section comes next, and otherwise returns false. */
    public boolean enter(StateReader in) throws IOException {
        long version = version(in.level());
        if (version == 0 || !isFramed(in.level())) {
            return version > 0;
        }
        if (!in.enterSection(name)) {
            return false;
        }
        long stored = in.getLong();
        StateReader.require(
                stored == version,
                "its section " + name + " has version " + stored + ", and this release expects " + version);
        return true;
    }

    private long version(FormatLevel level) {
        return layouts.stream().filter(level::includes).count();
    }

    /** The first release wrote all of its sections, in the same order, with no marks, names or versions. */
    private static boolean isFramed(FormatLevel level) {
        return level != FormatLevel.V1;
    }
}
