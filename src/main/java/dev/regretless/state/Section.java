package dev.regretless.state;

import java.io.IOException;
import java.util.function.Consumer;

/**
 * A named part of a snapshot. Sections are written and read in a fixed order. A section that is absent from a snapshot
 * keeps its default, so adding a section changes no other.
 *
 * @param version goes up when the section's content changes after a release
 */
public record Section(String name, int version) {
    /** Loads a section into an object that holds its default. */
    public interface Loader {
        void load(StateReader in) throws IOException;
    }

    /** A section with the methods that write and load it. */
    public record Binding(Section section, Consumer<StateSink> writer, Loader loader) {
        public void write(StateSink out) {
            section.begin(out);
            writer.accept(out);
        }

        public void read(StateReader in) throws IOException {
            if (section.enter(in)) {
                loader.load(in);
            }
        }
    }

    public Binding bind(Consumer<StateSink> writer, Loader loader) {
        return new Binding(this, writer, loader);
    }

    /** Writes the section's header. */
    public void begin(StateSink out) {
        out.putSectionMark();
        out.putString(name);
        out.putLong(version);
    }

    /** Reads the section's header and returns true if the section comes next, and otherwise returns false. */
    public boolean enter(StateReader in) throws IOException {
        if (!in.enterSection(name)) {
            return false;
        }
        long stored = in.getLong();
        StateReader.require(
                stored == version,
                "its section " + name + " has version " + stored + ", and this release expects " + version);
        return true;
    }
}
