package dev.regretless.bench;

import dev.regretless.client.Candidate;
import dev.regretless.client.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Auctions on one thread, through the client or on the floor. */
final class InProcessAuctions {
    private static final int DISTINCT = 100;

    /** The candidates of all auctions together, unless each has more. */
    private static final int ALL_CANDIDATES = 10_000;

    private final int size;
    private final List<Map<String, String>> contexts = new ArrayList<>();
    private final List<List<Map<String, String>>> features = new ArrayList<>();

    /** Keeps the JIT from removing the work. */
    double sum;

    InProcessAuctions(Workload rows, int size) {
        this.size = size;
        for (int number = 0; number < DISTINCT; number++) {
            contexts.add(map(rows.auctionOf(number, 0).shared()));
            if (number * size < ALL_CANDIDATES) {
                features.add(rows.auctionOf(number, size).candidates().stream()
                        .map(InProcessAuctions::map)
                        .toList());
            }
        }
    }

    private static Map<String, String> map(List<String> words) {
        return words.stream()
                .map(word -> word.split("=", 2))
                .collect(Collectors.toUnmodifiableMap(parts -> parts[0].intern(), parts -> parts[1].intern()));
    }

    /** Returns an auction by its number. It ranks all candidates, which are kept or else made from maps each time. */
    IntToDoubleFunction of(Model model, boolean keeps) {
        IntFunction<List<Candidate>> candidates = candidates(keeps, own -> Candidate.of("c", own));
        return number -> model.rank(contexts.get(number), candidates.apply(number))
                .get(0)
                .probability();
    }

    IntToDoubleFunction of(AuctionFloor floor, boolean keeps) {
        IntFunction<List<AuctionFloor.Sums>> candidates = candidates(keeps, floor::fold);
        return number -> {
            AuctionFloor.Sums context = floor.fold(contexts.get(number));
            double best = 0;
            for (AuctionFloor.Sums candidate : candidates.apply(number)) {
                best = Math.max(best, floor.probability(context, candidate));
            }
            return best;
        };
    }

    private <T> IntFunction<List<T>> candidates(boolean keeps, Function<Map<String, String>, T> make) {
        IntFunction<List<T>> fresh = number -> {
            var made = new ArrayList<T>(size);
            features.get(number % features.size()).forEach(own -> made.add(make.apply(own)));
            return made;
        };
        List<List<T>> kept = IntStream.range(0, features.size()).mapToObj(fresh).toList();
        return keeps ? number -> kept.get(number % kept.size()) : fresh;
    }

    /**
     * Returns the candidates for each second that passed, or that the whole process spent on a core if that is more.
     */
    double rate(IntToDoubleFunction auction, double seconds) {
        double used = FollowerSpeed.processorSeconds(ProcessHandle.current().pid());
        long turns = 0;
        for (long end = System.nanoTime() + (long) (seconds * 1e9); System.nanoTime() < end; turns++) {
            sum += auction.applyAsDouble((int) (turns % DISTINCT));
        }
        return size
                * turns
                / Math.max(
                        seconds,
                        FollowerSpeed.processorSeconds(ProcessHandle.current().pid()) - used);
    }

    /** Times each call, at about a thousand a second. */
    Load.Result paced(IntToDoubleFunction auction, double seconds) {
        LongStream.Builder nanos = LongStream.builder();
        long turn = 0;
        for (long end = System.nanoTime() + (long) (seconds * 1e9); System.nanoTime() < end; turn++) {
            long began = System.nanoTime();
            sum += auction.applyAsDouble((int) (turn % DISTINCT));
            nanos.add(System.nanoTime() - began);
            LockSupport.parkNanos(began + 1_000_000 - System.nanoTime());
        }
        return new Load.Result(nanos.build().sorted().toArray(), 0, seconds);
    }
}
