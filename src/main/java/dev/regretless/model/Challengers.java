package dev.regretless.model;

import dev.regretless.feature.Example;
import dev.regretless.feature.FieldNames;
import dev.regretless.input.Names;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.measure.Contest;
import dev.regretless.predict.Arms;
import dev.regretless.predict.ChallengerSettings;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.BadStateException;
import dev.regretless.state.Documents;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Other learners that see every example, and serve only their {@link Shares}. */
final class Challengers {
    private static final int MAX = Arms.MAX_CHALLENGERS;

    private final TreeMap<String, Challenger> byName = new TreeMap<>();
    private final Shares shares = new Shares();

    /** Adds a challenger or changes its share. Returns false if it is there already as it is given. */
    boolean add(String name, Map<String, Object> given, ModelSettings model, Pipeline serving) {
        Challenger known = byName.get(name);
        var chosen = ChallengerSettings.parse(given, model);
        if (known != null && !known.chosen().learnsAs(chosen)) {
            throw new Refusal(Reason.CONFLICT, "challenger " + name + " exists with other settings");
        }
        if (known == null && byName.size() == MAX) {
            throw new Refusal(Reason.LIMIT, "a model may have " + MAX + " challengers");
        }
        Pipeline pipeline = known == null ? start(chosen, model, serving) : known.pipeline();
        shares.set(name, chosen.share());
        byName.put(name, new Challenger(chosen, pipeline, known == null ? new Contest() : known.contest()));
        return known == null || known.chosen().share() != chosen.share();
    }

    Shares shares() {
        return shares;
    }

    /** Returns what scores with each, beside the serving predictor. */
    Arms arms(Predictor serving, UndefinedLogits undefined) {
        var predictors = new TreeMap<String, Predictor>();
        byName.forEach((name, it) -> predictors.put(
                name, it.pipeline().predictor(it.chosen().settings(), undefined).beside(serving)));
        return new Arms(shares.split(), predictors);
    }

    private static Pipeline start(ChallengerSettings chosen, ModelSettings model, Pipeline serving) {
        if (!chosen.isCopy()) {
            var empty = new Pipeline(chosen.settings());
            empty.standardiseLike(serving);
            return empty;
        }
        if (!Objects.equals(chosen.document().get("learner"), model.document().get("learner"))) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "a copy has the serving learner's settings, so leave 'learner' out, or start it empty");
        }
        Pipeline copy = serving.copy(model);
        copy.configure(chosen.settings());
        return copy;
    }

    Challenger get(String name) {
        Challenger found = byName.get(name);
        if (found == null) {
            throw new Refusal(Reason.NOT_FOUND, "there is no challenger " + name);
        }
        return found;
    }

    void remove(String name) {
        byName.remove(name, get(name));
        shares.set(name, 0);
    }

    /** Starts every comparison again, for when the serving learner has changed. */
    void restartContests() {
        byName.replaceAll((name, old) -> new Challenger(old.chosen(), old.pipeline(), new Contest()));
        shares.restart();
    }

    /** Gives the model's new crosses to the challengers that had its old ones, so that no promotion takes them back. */
    void followCrosses(List<List<String>> old, ModelSettings model) {
        byName.replaceAll(
                (name, it) -> it.chosen().settings().features().crosses().equals(old)
                        ? new Challenger(it.chosen().withCrossesOf(model), it.pipeline(), it.contest())
                        : it);
        applySettings(model);
    }

    /** Gives each challenger the model's new kinds and memory cap. If one cannot take them, none is changed. */
    void applySettings(ModelSettings model) {
        var changed = new TreeMap<String, Challenger>();
        byName.forEach((name, old) ->
                changed.put(name, new Challenger(old.chosen().in(model), old.pipeline(), old.contest())));
        byName.putAll(changed);
        byName.values().forEach(it -> it.pipeline().configure(it.chosen().settings()));
    }

    void take(LabelledBlock block, UndefinedLogits undefined, Runnable pause) {
        for (Challenger challenger : byName.values()) {
            for (LabelledBlock.Row row : block) {
                challenger.pipeline().countRefusal(row.example);
                double z = challenger.pipeline().take(row.example, row.otherWeight, Double.NaN, row.scoreOnly);
                challenger.contest().add(row.own.logit(), undefined.replace(z), row.example, row.otherWeight);
                pause.run();
            }
        }
        shares.add(block);
    }

    void show(Example row) {
        for (Challenger challenger : byName.values()) {
            challenger.pipeline().show(row);
        }
    }

    Stream<Pipeline> pipelines() {
        return byName.values().stream().map(Challenger::pipeline);
    }

    List<ChallengerStatus> status(FieldNames names) {
        var all = new ArrayList<ChallengerStatus>();
        byName.forEach((name, it) -> all.add(new ChallengerStatus(
                name,
                it.chosen(),
                it.contest().standing(),
                it.pipeline().evidence().isWarm(),
                it.pipeline().refusedRows(),
                it.pipeline().interactions(names))));
        return all;
    }

    void write(StateSink out) {
        out.putLong(byName.size());
        byName.forEach((name, challenger) -> {
            out.putString(name);
            Documents.write(out, challenger.chosen().document());
            challenger.pipeline().write(out);
            out.putLong(challenger.pipeline().refusedRows());
            challenger.contest().write(out);
        });
    }

    void read(StateReader in, ModelSettings model) throws IOException {
        for (long left = in.getTotal(); left > 0; left--) {
            Challenger challenger = addStored(in.getString(), Documents.read(in), model);
            challenger.pipeline().read(in);
            challenger.pipeline().setRefusedRows(in.getTotal());
            challenger.contest().read(in);
        }
    }

    void readShares(StateReader in) throws IOException {
        shares.read(in);
        StateReader.require(byName.keySet().containsAll(shares.split().buckets().keySet()), "its shares do not add up");
    }

    /** Adds an empty challenger, for the caller to load. */
    Challenger addStored(String name, Map<?, ?> document, ModelSettings model) throws BadStateException {
        StateReader.require(byName.size() < MAX && !byName.containsKey(name), "its challengers do not add up");
        var chosen = ChallengerSettings.parse(document, model);
        var challenger = new Challenger(chosen, new Pipeline(chosen.settings()), new Contest());
        byName.put(Names.checked(name), challenger);
        return challenger;
    }
}
