package dev.regretless.model;

import static java.util.Objects.requireNonNull;

import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.feature.Example;
import dev.regretless.feature.FieldNames;
import dev.regretless.measure.PairedDifference;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.settings.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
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

    record Challenger(
            Map<String, Object> settings, FormatLevel defaults, Pipeline pipeline, PairedDifference difference) {}

    /** The level whose defaults a challenger of this name has, or would get in a model at {@code level}. */
    FormatLevel defaultsOf(String name, FormatLevel level) {
        Challenger known = byName.get(name);
        return known == null ? level : known.defaults;
    }

    /** Returns false if it is there already. */
    boolean add(String name, ModelSettings settings, long memoryBytes) {
        Challenger known = byName.get(name);
        if (known != null && !known.settings.equals(settings.asChallenger())) {
            throw new Refusal(Reason.CONFLICT, "challenger " + name + " exists with other settings");
        }
        if (known == null && byName.size() == MAX) {
            throw new Refusal(Reason.LIMIT, "a model may have " + MAX + " challengers");
        }
        if (known == null) {
            byName.put(
                    name,
                    new Challenger(
                            settings.asChallenger(),
                            settings.defaults(),
                            new Pipeline(settings, memoryBytes),
                            new PairedDifference()));
        }
        return known == null;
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
        byName.replaceAll(
                (name, old) -> new Challenger(old.settings, old.defaults, old.pipeline, new PairedDifference()));
    }

    /** Gives each challenger's settings the keys that the model's new level adds. */
    void resolveAgain(ModelSettings model) {
        byName.replaceAll((name, old) -> new Challenger(
                model.challengedBy(old.settings, old.defaults).asChallenger(),
                old.defaults,
                old.pipeline,
                old.difference));
    }

    void take(Example row, double otherWeight, double servingLogit, boolean frozen, UndefinedLogits undefined) {
        for (Challenger challenger : byName.values()) {
            double z = challenger.pipeline.take(row, otherWeight, frozen);
            challenger.difference.add(
                    servingLogit, undefined.replace(z), row.clicks(), row.others(), row.weight(), otherWeight);
        }
    }

    Stream<Pipeline> pipelines() {
        return byName.values().stream().map(Challenger::pipeline);
    }

    /** Estimates what each has learned from the examples that it was compared on, and their click rate. */
    void estimateEvidence(double clickRate) {
        for (Challenger challenger : byName.values()) {
            double examples = (double) challenger.difference.examples();
            challenger.pipeline.evidence().set(examples * clickRate, examples * (1 - clickRate));
        }
    }

    List<ChallengerStatus> status(FieldNames names) {
        var all = new ArrayList<ChallengerStatus>();
        byName.forEach((name, it) -> all.add(new ChallengerStatus(
                name,
                it.settings,
                it.defaults,
                it.difference.examples(),
                it.difference.interval(),
                it.pipeline.interactions(names))));
        return all;
    }

    void write(StateSink out) {
        out.putLong(byName.size());
        byName.forEach((name, challenger) -> {
            out.putString(name);
            if (out.level().includes(FormatLevel.V2)) {
                challenger.defaults.write(out);
            }
            Documents.write(out, challenger.settings);
            challenger.pipeline.learner().write(out);
            challenger.difference.write(out);
        });
    }

    void read(StateReader in, ModelSettings model, long memoryBytes) throws IOException {
        for (int left = in.getCount(MAX); left > 0; left--) {
            String name = Names.checked(in.getString());
            FormatLevel defaults = in.level().includes(FormatLevel.V2) ? FormatLevel.read(in) : FormatLevel.V1;
            add(name, model.challengedBy(Documents.read(in), defaults), memoryBytes);
            Challenger challenger = requireNonNull(byName.get(name));
            challenger.pipeline.learner().read(in);
            challenger.difference.read(in);
        }
    }
}
