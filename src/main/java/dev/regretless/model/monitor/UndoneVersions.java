package dev.regretless.model.monitor;

import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The versions that the model does not have at present. A rollback brings back the state of an earlier version, with
 * what was undone then and not what has been since, so each restore is kept with the version that it builds on.
 */
final class UndoneVersions {
    private static final int MAX_RESTORES = 4000;

    private final List<Restore> restores = new ArrayList<>();

    /** By the version after which each begins, where it ends. They do not overlap. */
    private NavigableMap<Long, Long> spans = new TreeMap<>();

    private record Restore(long version, long buildsOn, long after, long through) {}

    /** Notes a restore that has this version. It has the state of {@code buildsOn}, less a span. */
    void add(long version, long buildsOn, long after, long through) {
        restores.add(new Restore(version, buildsOn, after, through));
        if (restores.size() > MAX_RESTORES) {
            restores.remove(0);
        }
        merge();
    }

    private void merge() {
        var inForce = new ArrayList<Restore>();
        long state = Long.MAX_VALUE;
        for (int at = restores.size() - 1; at >= 0; at--) {
            if (restores.get(at).version <= state) {
                inForce.add(restores.get(at));
                state = restores.get(at).buildsOn;
            }
        }
        inForce.sort(Comparator.comparingLong(Restore::after));
        spans = new TreeMap<>();
        for (Restore it : inForce) {
            boolean joins = !spans.isEmpty() && it.after <= spans.lastEntry().getValue();
            spans.merge(joins ? spans.lastKey() : it.after, it.through, Math::max);
        }
    }

    /** Returns how many of the versions above {@code after}, up to {@code through}, are undone. */
    long among(long after, long through) {
        long count = 0;
        for (Map.Entry<Long, Long> span :
                spans.headMap(through, false).descendingMap().entrySet()) {
            if (span.getValue() <= after) {
                break;
            }
            count += Math.min(through, span.getValue()) - Math.max(after, span.getKey());
        }
        return count;
    }

    void write(StateSink out) {
        out.putLong(restores.size());
        restores.forEach(it -> out.putLongs(new long[] {it.version, it.buildsOn, it.after, it.through}));
    }

    void read(StateReader in) throws IOException {
        restores.clear();
        restores.addAll(in.getList(
                MAX_RESTORES, each -> new Restore(in.getTotal(), in.getTotal(), in.getTotal(), in.getTotal())));
        merge();
    }
}
