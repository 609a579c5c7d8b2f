package dev.regretless.service;

import static java.util.Objects.requireNonNull;

import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.input.UserText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the check and the learning of a file stand.
 *
 * @param stage {@code checking}, {@code learning}, or at the end {@code checked} or {@code learned}
 * @param digest a hash of its bytes
 * @param upload with {@code afterVersion}, what an undo needs to take it back
 * @param rows those that can be learned, and that have been read so far while it is checked
 * @param unlabelled rows with nothing to learn
 * @param errors what is wrong with the first few skipped rows
 * @param accepted the rows that have been learned, or scored by a frozen model
 * @param duplicates those that had come before
 */
public record FileReport(
        String stage,
        String digest,
        String upload,
        long afterVersion,
        long rows,
        long unlabelled,
        long skipped,
        List<String> errors,
        List<String> warnings,
        List<Row> firstRows,
        long accepted,
        long duplicates,
        boolean frozen) {

    /**
     * A row as it is read.
     *
     * @param features by field, its categories, and its linear numbers as {@code name:number}
     */
    public record Row(
            int clicks,
            int impressions,
            double weight,
            @Nullable String time,
            Map<String, List<String>> features) {
        private static final int MAX_FEATURES = 200;

        /** Takes a row that has kept its names. */
        static Row of(Example row) {
            var features = new LinkedHashMap<String, List<String>>();
            Features x = row.features();
            requireNonNull(x.names()).entrySet().stream()
                    .limit(MAX_FEATURES)
                    .forEach(named -> IntStream.range(0, x.size())
                            .filter(i -> x.key(i) == named.getKey() && Tags.form(x.tag(i)) != Tags.MAGNITUDE)
                            .forEach(i -> features.computeIfAbsent(
                                            named.getValue().field(), first -> new ArrayList<>())
                                    .add(named.getValue().value()
                                            + (Tags.form(x.tag(i)) == Tags.CATEGORY
                                                    ? ""
                                                    : ":" + UserText.plain(x.value(i))))));
            String time = row.time() == Example.NO_TIME
                    ? null
                    : Instant.ofEpochMilli(row.time()).toString();
            return new Row(row.clicks(), row.impressions(), row.weight(), time, features);
        }
    }
}
