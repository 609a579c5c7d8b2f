package dev.regretless.model;

import static java.util.Objects.requireNonNull;

import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Example;
import dev.regretless.measure.PairedDifference;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.settings.Documents;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.table.FeatureTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Other learners that see every example and serve nothing. */
final class Challengers {
    private static final int MAX = 8;

    private final TreeMap<String, Challenger> byName = new TreeMap<>();

    record Challenger(Map<String, Object> settings, Pipeline pipeline, PairedDifference difference) {}

    /** Returns false if it is there already. */
    boolean add(String name, ModelSettings settings, long memoryBytes) {
        Challenger known = byName.get(name);
        if (known != null && !known.settings.equals(settings.asChallenger())) {
            throw new Refusal(Reason.CONFLICT, "challenger " + name + " exists with other settings");
        }
        if (known == null && byName.size() == MAX) {
            throw new Refusal(Reason.LIMIT, "a model may have " + MAX + " challengers");
        }
        return known == null
                && byName.put(
                                name,
                                new Challenger(
                                        settings.asChallenger(),
                                        new Pipeline(settings, memoryBytes),
                                        new PairedDifference()))
                        == null;
    }

    Challenger remove(String name) {
        Challenger removed = byName.remove(name);
        if (removed == null) {
            throw new Refusal(Reason.NOT_FOUND, "there is no challenger " + name);
        }
        return removed;
    }

    /** Starts every comparison again, for when the serving learner has changed. */
    void restartComparisons() {
        byName.replaceAll((name, old) -> new Challenger(old.settings, old.pipeline, new PairedDifference()));
    }

    void take(Example row, double otherWeight, double servingLogit, boolean frozen, UndefinedLogits undefined) {
        for (Challenger challenger : byName.values()) {
            double z = challenger.pipeline.take(
                    row.features(), row.click(), row.click() ? row.weight() : otherWeight, frozen);
            challenger.difference.add(servingLogit, undefined.replace(z), row.click(), row.weight(), otherWeight);
        }
    }

    Stream<FeatureTable> tables() {
        return byName.values().stream()
                .map(challenger -> challenger.pipeline.learner().table());
    }

    List<ChallengerStatus> status() {
        var all = new ArrayList<ChallengerStatus>();
        byName.forEach((name, it) ->
                all.add(new ChallengerStatus(name, it.settings, it.difference.examples(), it.difference.interval())));
        return all;
    }

    void write(StateSink out) {
        out.putLong(byName.size());
        byName.forEach((name, challenger) -> {
            out.putString(name);
            Documents.write(out, challenger.settings);
            challenger.pipeline.learner().write(out);
            challenger.difference.write(out);
        });
    }

    void read(StateReader in, ModelSettings model, long memoryBytes) throws IOException {
        for (int left = in.getCount(MAX); left > 0; left--) {
            String name = Names.checked(in.getString());
            add(name, model.challengedBy(Documents.read(in)), memoryBytes);
            Challenger challenger = requireNonNull(byName.get(name));
            challenger.pipeline.learner().read(in);
            challenger.difference.read(in);
        }
    }
}
