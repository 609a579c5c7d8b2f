package dev.regretless.service.source;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.model.Event;
import dev.regretless.service.ParsedWrite;
import dev.regretless.service.WriteService;
import dev.regretless.source.BadMessages;
import dev.regretless.source.SourceStatus;
import dev.regretless.source.SourceStep;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a step has taken from one source into a record of the model's log. */
final class StepSender {
    private static final int MAX_FAULT_CHARS = 500;
    private static final int SMALL_STEP = 2 * BadMessages.LEAST_MESSAGES;

    private final LiveModel model;
    private final WriteService writes;
    private final SourceFetcher fetcher;
    private long sentAt = System.nanoTime();

    /** A message that a step has taken, with the time by which it was ordered. */
    record Taken(PartitionBuffer.Entry entry, long time) {}

    StepSender(LiveModel model, WriteService writes, SourceFetcher fetcher) {
        this.model = model;
        this.writes = writes;
        this.fetcher = fetcher;
    }

    /**
     * Sends the messages that the buffers have taken, and what waits behind them. With none, it sends only news, or
     * word that the clicks are still caught up if {@code heartbeat} has passed.
     *
     * @return false if it has sent nothing, because they must come in smaller steps
     * @throws Refusal if the model does not take them now
     */
    boolean send(List<Taken> taken, @Nullable Duration heartbeat) throws IOException {
        List<SourceStep.Move> moves = fetcher.buffers().values().stream()
                .flatMap(buffer -> Stream.ofNullable(buffer.move()))
                .toList();
        boolean due = heartbeat != null && System.nanoTime() - sentAt >= heartbeat.toNanos();
        if (taken.isEmpty()
                && moves.stream()
                        .noneMatch(move -> (due && move.caughtUp()) || isNews(move, fetcher.settledStatus()))) {
            if (moves.stream().allMatch(SourceStep.Move::caughtUp)) {
                fetcher.noteRefusal(null);
            }
            return true;
        }
        try {
            return send(moves, taken, parse(taken));
        } catch (InvalidInputException e) {
            return taken.size() == 1 && send(moves, taken, skipping(taken.get(0), e.getMessage()));
        } catch (Refusal refusal) {
            if (refusal.reason() == Reason.TOO_LARGE) {
                return taken.size() == 1 && send(moves, taken, skipping(taken.get(0), refusal.getMessage()));
            }
            fetcher.noteRefusal(refusal.reason() == Reason.BUSY ? refusal.getMessage() : null);
            throw refusal;
        }
    }

    private static boolean isNews(SourceStep.Move move, SourceStatus status) {
        if (move.partition() >= status.partitions().size()) {
            return false;
        }
        SourceStatus.Partition known = status.partitions().get(move.partition());
        return move.to() != move.from()
                || move.caughtUp() != known.caughtUp()
                || (!move.caughtUp()
                        && (move.firstTime() < Long.MAX_VALUE
                                ? move.nextTime() != known.time()
                                : move.nextTime() > known.time()));
    }

    private ParsedWrite parse(List<Taken> taken) throws IOException {
        return taken.isEmpty()
                ? noRows(List.of())
                : writes.parse(
                        model,
                        fetcher.source(),
                        taken.stream().map(it -> it.entry.message()).toList());
    }

    private ParsedWrite skipping(Taken only, @Nullable String reason) {
        return noRows(List.of(new InvalidInputException(only.entry.message().place() + reason)));
    }

    private ParsedWrite noRows(List<InvalidInputException> faults) {
        return new ParsedWrite(Event.Rows.none(fetcher.source().feed()), 0, faults.size(), faults, List.of());
    }

    private boolean send(List<SourceStep.Move> moves, List<Taken> taken, ParsedWrite parsed) {
        // Bad messages are judged together with those of the step before.
        SourceStatus status = parsed.skipped() > 0 ? fetcher.settledStatus() : fetcher.status();
        Feed feed = fetcher.source().feed();
        List<String> faults = parsed.faults().stream()
                .map(fault -> UserText.printable(fault.getMessage()))
                .map(text -> text.substring(0, Math.min(text.length(), MAX_FAULT_CHARS)))
                .toList();
        boolean stops = parsed.skipped() > 0
                && status.recent()
                        .plus(parsed.event().batch().count(), parsed.skipped())
                        .areMost();
        // A run of bad messages is found in small steps, so that the good ones before it are learned and few are
        // skipped.
        if (taken.size() >= SMALL_STEP
                && (stops || (parsed.skipped() >= SMALL_STEP && !status.recent().tolerated()))) {
            return false;
        } else if (stops) {
            model.send(Event.Rows.none(feed).takenBy(new SourceStep.Stop(status.fingerprint(), faults)));
            throw new Refusal(Reason.CONFLICT, "the source has stopped");
        }
        List<SourceStep.Click> clicks = taken.stream()
                .filter(it -> feed == Feed.CLICKS)
                .map(it -> new SourceStep.Click(it.entry.message().partition(), it.time))
                .toList();
        long untimed = taken.stream().filter(it -> it.entry.untimed()).count();
        fetcher.send(parsed.event()
                .takenBy(new SourceStep.Read(
                        status.fingerprint(),
                        status.topicId(),
                        moves,
                        clicks,
                        taken.size(),
                        parsed.skipped(),
                        untimed,
                        faults)));
        sentAt = System.nanoTime();
        fetcher.noteRefusal(null);
        return true;
    }
}
