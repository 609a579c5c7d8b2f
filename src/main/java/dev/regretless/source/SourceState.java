package dev.regretless.source;

import dev.regretless.join.Arrival;
import dev.regretless.join.JoinSettings;
import dev.regretless.predict.SourceSettings;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** What a model has taken from one topic. {@link SourceStatus} describes the counts. */
final class SourceState {
    private static final int KEPT_FAULTS = 10;

    private final List<PartitionState> partitions = new ArrayList<>();
    private final Deque<String> faults = new ArrayDeque<>();
    private long fingerprint;
    private long from;
    private String topicId = "";
    private long newestTime;
    private long messages;
    private long skipped;
    private long untimed;
    private long gaps;
    private long missed;
    private long lastGapAt;
    private BadMessages recent = BadMessages.NONE;
    private boolean stopped;
    /** The latest messages that had no time, with none between them that had. It is stored apart from the rest. */
    long untimedInARow;

    long fingerprint() {
        return fingerprint;
    }

    /** The setting {@code from} as it was when reading began. */
    long from() {
        return from;
    }

    List<PartitionState> partitions() {
        return partitions;
    }

    /** Messages that were bad may be good under other settings, so a change lets them be tried again. */
    void configure(SourceSettings settings, long changed) {
        from = partitions.isEmpty() ? settings.from() : from;
        if (fingerprint != changed) {
            fingerprint = changed;
            recent = BadMessages.NONE;
            stopped = false;
            untimedInARow = 0;
        }
    }

    /** Whether the step begins where this source stands. */
    boolean isNext(SourceStep step) {
        if (step instanceof SourceStep.Seek seek) {
            boolean replaced = !seek.topicId().equals(topicId);
            return seek.formerId().equals(topicId)
                    && (replaced || seek.jumps().stream().allMatch(it -> it.from() == offset(it.partition())));
        }
        return !stopped
                && (!(step instanceof SourceStep.Read read)
                        || (read.topicId().equals(topicId)
                                && read.moves().stream().allMatch(it -> it.from() == offset(it.partition()))));
    }

    private long offset(int partition) {
        return partition < partitions.size() ? partitions.get(partition).offset() : SourceStep.NO_OFFSET;
    }

    long newestTime() {
        return newestTime;
    }

    /** {@code newestElsewhere} is the time of the newest click in any of the model's sources. */
    void take(SourceStep step, int rows, Arrival arrival, JoinSettings join, long newestElsewhere) {

        if (step instanceof SourceStep.Seek seek) {
            seek(seek, arrival.wallTime());
        } else if (step instanceof SourceStep.Read read) {
            read(read, newestElsewhere, arrival.elapsed());
            if (recent.tolerated() && read.skipped() > 0) {
                passOver(read, arrival.wallTime());
            }
            recent = recent.plus(rows, read.skipped());
            judgeSilences(join, arrival.elapsed());
        } else {
            stopped = true;
            keep(((SourceStep.Stop) step).faults());
            // The messages that were skipped before it stopped are a gap.
            if (recent.bad() >= 1) {
                partitions.forEach(partition ->
                        partition.markIncompleteBefore(partition.status().time()));
            }
        }
    }

    /** Takes a step for a gap, because most of its messages were bad. Their times may not be known. */
    private void passOver(SourceStep.Read read, long wallTime) {
        for (SourceStep.Move move : read.moves()) {
            if (move.to() > move.from()) {
                partitions.get(move.partition()).markIncompleteBefore(move.caughtUp() ? wallTime : move.nextTime());
            }
        }
    }

    private void seek(SourceStep.Seek seek, long wallTime) {
        boolean replaced = !seek.topicId().equals(topicId) && !partitions.isEmpty();
        if (replaced || seek.jumps().stream().anyMatch(it -> it.from() != SourceStep.NO_OFFSET)) {
            gaps++;
            lastGapAt = wallTime;
        }
        if (replaced) {
            partitions.clear();
        }
        topicId = seek.topicId();
        for (SourceStep.Jump jump : seek.jumps()) {
            while (partitions.size() <= jump.partition()) {
                partitions.add(new PartitionState());
            }
            missed += jump.from() == SourceStep.NO_OFFSET ? 0 : Math.max(0, jump.to() - jump.from());
            partitions.get(jump.partition()).jump(jump);
        }
    }

    private void read(SourceStep.Read read, long newestElsewhere, long now) {
        var ofReader = new BitSet();
        read.moves().forEach(move -> ofReader.set(move.partition()));
        for (SourceStep.Click click : read.clicks()) {
            for (int number = 0; number < partitions.size(); number++) {
                if (number == click.partition()) {
                    partitions.get(number).addClick(click.time(), newestTime, now);
                } else {
                    partitions.get(number).addOtherClick(click.time(), ofReader.get(number));
                }
            }
            newestTime = click.time();
        }
        read.moves()
                .forEach(move ->
                        partitions.get(move.partition()).move(move, Math.max(newestTime, newestElsewhere), now));
        messages += read.messages();
        skipped += read.skipped();
        untimed += read.untimed();
        untimedInARow = read.untimed() + read.skipped() < read.messages() ? 0 : untimedInARow + read.untimed();

        keep(read.faults());
    }

    /**
     * A partition that has hardly had clicks is judged by the others, if most of those are regular. It may simply have
     * no keys, so it is waited for less long.
     */
    private void judgeSilences(JoinSettings join, long now) {
        int count = partitions.size();
        double[] tolerances = partitions.stream()
                .map(PartitionState::silence)
                .filter(PartitionSilence::isRegular)
                .mapToDouble(silence -> silence.tolerance(count))
                .sorted()
                .toArray();
        double ofOthers = 2 * tolerances.length > count ? tolerances[tolerances.length - 1] : Double.POSITIVE_INFINITY;
        for (PartitionState partition : partitions) {
            double own = partition.silence().tolerance(count);
            if (partition.silence().isRegular()) {
                partition.judge(own, join.acceptAfter(), now);
            } else {
                partition.judge(Math.max(own, ofOthers), join.maxWait(), now);
            }
        }
    }

    private void keep(List<String> newFaults) {
        for (String fault : newFaults) {
            faults.remove(fault);
            faults.addLast(fault);
            if (faults.size() > KEPT_FAULTS) {
                faults.removeFirst();
            }
        }
    }

    /** Goes on past bad messages, and without stalled partitions. */
    void accept() {
        recent = stopped ? recent.tolerate() : recent;
        stopped = false;
        partitions.forEach(PartitionState::excuse);
    }

    SourceStatus status(SourceSettings settings) {
        return new SourceStatus(
                settings,
                fingerprint,
                topicId,
                partitions.stream().map(PartitionState::status).toList(),
                messages,
                skipped,
                untimed,
                gaps,
                missed,
                lastGapAt,
                List.copyOf(faults),
                recent,
                stopped,
                settings.columns().containsKey("time")
                        && untimedInARow >= Math.max(1, Math.min(messages - skipped, BadMessages.LEAST_MESSAGES)));
    }

    void write(StateSink out) {
        out.putLongs(new long[] {fingerprint, from, messages, skipped, untimed, gaps, missed});
        out.putTime(newestTime);
        out.putTime(lastGapAt);
        out.putString(topicId);
        out.putBoolean(stopped);
        recent.write(out);
        StoredSteps.writeList(out, faults, out::putString);
        StoredSteps.writeList(out, partitions, partition -> partition.write(out));
    }

    static SourceState read(StateReader in) throws IOException {
        var state = new SourceState();
        state.fingerprint = in.getLong();
        state.from = in.getLong();
        state.messages = in.getTotal();
        state.skipped = in.getTotal();
        state.untimed = in.getTotal();
        state.gaps = in.getTotal();
        state.missed = in.getTotal();
        state.newestTime = in.getTotal();
        state.lastGapAt = in.getLong();
        state.topicId = in.getString();
        state.stopped = in.getBoolean();
        state.recent = BadMessages.read(in);
        state.keep(StoredSteps.readList(in, StateReader::getString));
        state.partitions.addAll(StoredSteps.readList(in, PartitionState::read));
        return state;
    }
}
