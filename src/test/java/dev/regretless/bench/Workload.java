package dev.regretless.bench;

import dev.regretless.feature.Hashes;
import dev.regretless.format.json.Json;
import dev.regretless.support.PublicData;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows that the benchmarks use: Criteo's in each format, and generated ones with very many distinct features. */
final class Workload {
    static final int WIDE_FEATURES = 10_000_000;
    static final int WIDE_NEW_A_ROW = 10;

    private static final Predicate<String> OWN =
            Pattern.compile("C(9|1[0-8])=.*").asMatchPredicate();

    final List<String> vw;
    final List<String> csv;

    Workload() throws IOException {
        vw = PublicData.lines("vw/criteo-10k.vw.gz");
        csv = PublicData.lines("streams/criteo-10k.csv.gz");
    }

    private List<String> words(int row) {
        List<String> all = List.of(vw.get(row % vw.size()).split(" "));
        return all.subList(2, all.size());
    }

    static String object(List<String> words) {
        return words.stream()
                .map(word -> "\"" + word.replace("=", "\":\"") + "\"")
                .collect(Collectors.joining(",", "{", "}"));
    }

    String features(int row) {
        return object(words(row));
    }

    String example(int row) {
        return "{\"label\":" + (vw.get(row % vw.size()).startsWith("1") ? 1 : 0) + ",\"features\":" + features(row)
                + "}";
    }

    String jsonBatch(int batch, int size) {
        return IntStream.range(batch * size, batch * size + size)
                .mapToObj(this::example)
                .collect(Collectors.joining(",", "{\"events\":[", "]}"));
    }

    /** A batch's rows as impressions with new ids, or else the clicks of those, thinned to one in so many. */
    String feedBatch(int batch, int size, boolean clicks, int oneIn) {
        return IntStream.range(batch * size, batch * size + size)
                .filter(row -> !clicks || (vw.get(row % vw.size()).startsWith("1") && row % oneIn == 0))
                .mapToObj(row -> "{\"id\":\"" + Load.FRESH + "-" + row
                        + (clicks ? "\"}" : "\",\"features\":" + features(row) + "}"))
                .collect(Collectors.joining(",", "[", "]"));
    }

    String textBatch(int batch, int size, boolean labelled) {
        return IntStream.range(batch * size, batch * size + size)
                .mapToObj(row -> vw.get(row % vw.size()))
                .map(line -> (labelled ? line : line.substring(line.indexOf('|'))) + "\n")
                .collect(Collectors.joining());
    }

    /** An auction of Criteo's features, each as {@code field=value}. */
    record Auction(List<String> shared, List<List<String>> candidates) {}

    /** 24 shared features, and up to 10 of each candidate's own: the fields C9 to C18. */
    Auction auctionOf(int number, int candidates) {

        List<String> shared = IntStream.iterate(number * 50, row -> row + 1)
                .mapToObj(row -> words(row).stream().filter(OWN.negate()).toList())
                .filter(words -> words.size() >= 24)
                .findFirst()
                .orElseThrow()
                .subList(0, 24);
        return new Auction(
                shared,
                IntStream.range(0, candidates)
                        .mapToObj(i -> words(number * candidates + i).stream()
                                .filter(OWN)
                                .toList())
                        .toList());
    }

    String auction(int number, int candidates) {
        return "{\"features\":" + object(auctionOf(number, 0).shared) + ",\"candidates\":"
                + candidates(number, candidates) + "}";
    }

    String candidates(int number, int count) {
        List<List<String>> candidates = auctionOf(number, count).candidates;
        return IntStream.range(0, count)
                .mapToObj(i -> "{\"id\":\"c" + i + "\",\"features\":" + object(candidates.get(i)) + "}")
                .collect(Collectors.joining(",", "[", "]"));
    }

    /**
     * An auction in the Open Inference Protocol, which has no shared features: a tensor for each field, with a value
     * for each row.
     */
    String tensors(int number, int count) {
        Auction auction = auctionOf(number, count);
        var values = new TreeMap<String, String[]>();
        for (int row = 0; row < count; row++) {
            for (String word : Stream.concat(auction.shared.stream(), auction.candidates.get(row).stream())
                    .toList()) {
                String[] parts = word.split("=", 2);
                values.computeIfAbsent(
                                        parts[0],
                                        field -> Collections.nCopies(count, "").toArray(String[]::new))[row] =
                        parts[1];
            }
        }
        return values.entrySet().stream()
                .map(it -> "{\"name\":\"%s\",\"shape\":[%d],\"datatype\":\"BYTES\",\"data\":%s}"
                        .formatted(it.getKey(), count, Json.write(it.getValue())))
                .collect(Collectors.joining(",", "{\"inputs\":[", "]}"));
    }

    /** A row with ten features that no other row of the first million has, and 24 common ones. */
    static String wide(int row) {
        var line = new StringBuilder(row % 5 == 0 ? "1 |f" : "-1 |f");
        for (int field = 0; field < 34; field++) {
            long value = field < WIDE_NEW_A_ROW ? row % (WIDE_FEATURES / WIDE_NEW_A_ROW) : Hashes.pair(row, field) & 63;
            line.append(" C").append(field).append('=').append(Integer.toHexString((int) (value * 0x9e3779b1L)));
        }
        return line.toString();
    }

    static Path write(Path file, String header, int rows, IntFunction<String> row) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(header);
            for (int i = 0; i < rows; i++) {
                out.append(row.apply(i)).append('\n');
            }
        }
        return file;
    }
}
