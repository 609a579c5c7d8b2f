package dev.regretless.source;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Feed;
import dev.regretless.feature.Hashes;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.join.Arrival;
import dev.regretless.join.JoinSettings;
import dev.regretless.join.SourceMarks;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.SourceSettings;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A model's sources, and how far each has been read. For the model's writer. */
public final class Sources {
    /** The offsets of sources that have been removed are kept, up to this many in all, in case they come back. */
    private static final int REMEMBERED = 32;

    /** By feed and name, those that were in the settings longest ago first. */
    private final Map<String, SourceState> states = new LinkedHashMap<>();

    private List<SourceSettings> settings = List.of();
    private List<SourceStatus> status = List.of();
    private SourceMarks marks = SourceMarks.NONE;

    /** The row that a record of impressions had reached when the log failed, from 1, and its time. Otherwise 0. */
    private int reachedRow;

    private long reachedTime;

    public List<SourceStatus> status() {
        return status;
    }

    public SourceMarks marks() {
        return reachedRow == 0 ? marks : marks.withNextImpression(reachedTime);
    }

    /** A source that comes back goes on where it was, unless its {@code from} is not the one that it began with. */
    public void configure(ModelSettings model) {
        Set<String> before = settings.stream().map(Sources::key).collect(Collectors.toSet());
        settings = model.sources();
        for (SourceSettings source : settings) {
            SourceState state = states.remove(key(source));
            if (state == null || (state.from() != source.from() && !before.contains(key(source)))) {
                state = new SourceState();
            }
            state.configure(source, Hashes.pair(hash(source), model.features().hashing()));
            states.put(key(source), state);
        }
        while (states.size() > REMEMBERED) {
            states.remove(states.keySet().iterator().next());
        }
        summarise();
    }

    private static long hash(SourceSettings source) {
        return Hashes.of(key(source) + source.columns() + source.ignored());
    }

    private static String key(SourceSettings source) {
        return source.feed().name() + "/" + source.name();
    }

    private SourceState stateOf(SourceSettings source) {
        return requireNonNull(states.get(key(source)));
    }

    /** Returns the source that a step continues, and refuses a step that continues none. */
    public SourceState find(SourceStep step) {
        return settings.stream()
                .map(this::stateOf)
                .filter(state -> state.fingerprint() == step.source() && state.isNext(step))
                .findAny()
                .orElseThrow(() -> new Refusal(Reason.CONFLICT, "the source has moved on, or been changed"));
    }

    public int reachedRow() {
        return reachedRow;
    }

    public void reach(int row, long time) {
        reachedRow = row;
        reachedTime = time;
    }

    /** Ends a step, of which so many rows have been applied. */
    public void take(SourceStep step, int rows, Arrival arrival, JoinSettings join) {
        long newestClick = of(Feed.CLICKS).mapToLong(SourceState::newestTime).reduce(0, Math::max);
        find(step).take(step, rows, arrival, join, newestClick);
        reach(0, 0);
        summarise();
    }

    public void accept() {
        settings.forEach(source -> stateOf(source).accept());
        summarise();
    }

    private void summarise() {
        status = settings.stream().map(source -> stateOf(source).status(source)).toList();
        List<PartitionState> clicks = partitions(Feed.CLICKS).toList();
        // Nothing is known of the clicks in a topic that has not been found yet.
        long known = of(Feed.CLICKS).anyMatch(state -> state.partitions().isEmpty()) ? 0 : Long.MAX_VALUE;
        long clicksUntil = clicks.stream()
                .mapToLong(partition -> partition.status().time())
                .reduce(known, Math::min);
        marks = new SourceMarks(
                clicksUntil,
                clicks.stream().mapToLong(PartitionState::heardAt).reduce(known, Math::min),
                partitions(Feed.IMPRESSIONS)
                        .map(PartitionState::status)
                        .filter(partition -> !partition.caughtUp())
                        .mapToLong(SourceStatus.Partition::time)
                        .reduce(Long.MAX_VALUE, Math::min),
                clicks.stream().mapToLong(PartitionState::incompleteBefore).reduce(0, Math::max),
                of(Feed.IMPRESSIONS).findAny().isPresent());
    }

    private Stream<SourceState> of(Feed feed) {
        return settings.stream().filter(source -> source.feed() == feed).map(this::stateOf);
    }

    private Stream<PartitionState> partitions(Feed feed) {
        return of(feed).flatMap(state -> state.partitions().stream());
    }

    public void write(StateSink out) {
        StoredSteps.writeList(out, states.values(), state -> out.putTime(state.untimedInARow));
        out.putLong(reachedRow);
        out.putTime(reachedTime);
        StoredSteps.writeList(out, states.entrySet(), entry -> {
            out.putString(entry.getKey());
            entry.getValue().write(out);
        });
    }

    /** It must have been configured with the stored settings. */
    public void read(StateReader in) throws IOException {
        Iterator<Long> untimed = in.getList(REMEMBERED, StateReader::getTotal).iterator();
        reach(in.getCount(Integer.MAX_VALUE), in.getTotal());
        states.clear();
        for (int left = in.getCount(REMEMBERED); left > 0; left--) {
            String key = in.getString();
            SourceState state = SourceState.read(in);
            state.untimedInARow = untimed.hasNext() ? untimed.next() : 0;
            states.put(key, state);
        }
        StateReader.require(
                settings.stream().map(Sources::key).allMatch(states::containsKey), "its sources do not add up");
        summarise();
    }
}
