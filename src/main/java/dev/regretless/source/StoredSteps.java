package dev.regretless.source;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** The stored form of a {@link SourceStep}: a number for its kind, and then its members in order. */
public final class StoredSteps {
    static final int MAX_PARTITIONS = 100_000;

    private static final int SEEK = 0;
    private static final int READ = 1;
    private static final int STOP = 2;
    private static final int FROM_PARENT = 3;
    private static final int MAX_MEMBERS = 1 << 20;

    private StoredSteps() {}

    public static void write(StateSink out, SourceStep step) {
        out.putLong(step.source());
        if (step instanceof SourceStep.Seek seek) {
            out.putLong(SEEK);
            out.putString(seek.formerId());
            out.putString(seek.topicId());
            writeList(
                    out,
                    seek.jumps(),
                    it -> out.putLongs(new long[] {it.partition(), it.from(), it.to(), it.incompleteBefore()}));
        } else if (step instanceof SourceStep.Read read) {
            out.putLong(READ);
            out.putString(read.topicId());
            writeList(out, read.moves(), it -> {
                out.putLongs(new long[] {it.partition(), it.from(), it.to(), it.firstTime(), it.nextTime()});
                out.putBoolean(it.caughtUp());
            });
            writeList(out, read.clicks(), it -> out.putLongs(new long[] {it.partition(), it.time()}));
            out.putLongs(new long[] {read.messages(), read.skipped(), read.untimed()});
            writeList(out, read.faults(), out::putString);
        } else if (step instanceof SourceStep.FromParent handed) {
            out.putLongs(new long[] {FROM_PARENT, handed.from(), handed.first()});
        } else {
            out.putLong(STOP);
            writeList(out, ((SourceStep.Stop) step).faults(), out::putString);
        }
    }

    public static SourceStep read(StateReader in) throws IOException {
        long source = in.getLong();
        return switch (in.getCount(FROM_PARENT)) {
            case SEEK -> new SourceStep.Seek(source, in.getString(), in.getString(), readList(in, StoredSteps::jump));
            case READ ->
                new SourceStep.Read(
                        source,
                        in.getString(),
                        readList(in, StoredSteps::move),
                        readList(in, it -> new SourceStep.Click(it.getCount(MAX_PARTITIONS), it.getLong())),
                        in.getTotal(),
                        in.getTotal(),
                        in.getTotal(),
                        readList(in, StateReader::getString));
            case FROM_PARENT -> new SourceStep.FromParent(source, in.getTotal(), in.getTotal());
            default -> new SourceStep.Stop(source, readList(in, StateReader::getString));
        };
    }

    private static SourceStep.Jump jump(StateReader in) throws IOException {
        return new SourceStep.Jump(in.getCount(MAX_PARTITIONS), in.getLong(), in.getLong(), in.getLong());
    }

    private static SourceStep.Move move(StateReader in) throws IOException {
        return new SourceStep.Move(
                in.getCount(MAX_PARTITIONS), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getBoolean());
    }

    static <T> void writeList(StateSink out, Collection<T> members, Consumer<T> writer) {
        out.putLong(members.size());
        members.forEach(writer);
    }

    static <T> List<T> readList(StateReader in, StateReader.Parser<T> parser) throws IOException {
        var members = new ArrayList<T>();
        for (int left = in.getCount(MAX_MEMBERS); left > 0; left--) {
            members.add(parser.parse(in));
        }
        return members;
    }
}
