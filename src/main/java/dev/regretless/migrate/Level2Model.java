package dev.regretless.migrate;

import dev.regretless.model.Challenger;
import dev.regretless.model.Model;
import dev.regretless.model.ModelParts;
import dev.regretless.model.Pipeline;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A model as release 0.2.0 stored it. Its sections are today's, except that a learner may be {@link FirstAuto}, that
 * the model and each challenger name the level whose defaults they have, and the join and the sources.
 */
final class Level2Model {
    private final StateReader in;
    private final ModelParts parts;

    private Level2Model(StateReader in, ModelParts parts) {
        this.in = in;
        this.parts = parts;
    }

    static Model read(StateReader in, Consumer<ModelSettings> admit) throws IOException {
        StateReader.require(new Section("settings", 1).enter(in), "it has no settings");
        Map<String, Object> settings = Documents.read(in);
        if (new Section("defaults", 1).enter(in)) {
            FormatLevel.read(in);
        }
        return ModelParts.assemble(
                ModelSettings.stored(OldSettings.convert(settings, FormatLevel.V2)),
                admit,
                parts -> new Level2Model(in, parts).readSections(settings));
    }

    private void readSections(Map<String, Object> settings) throws IOException {
        unchanged("progress", 1);
        unchanged("clock", 2);
        if (new Section("learner", 1).enter(in)) {
            readPipeline(settings, parts.serving());
        }
        unchanged("tally", 1);
        unchanged("auc", 1);
        unchanged("recent-losses", 2);
        unchanged("regret", 2);
        for (long left = new Section("challengers", 2).enter(in) ? in.getTotal() : 0; left > 0; left--) {
            readChallenger();
        }
        unchanged("evidence", 1);
        unchanged("label-order", 1);
        unchanged("field-names", 1);
        unchanged("field-profile", 1);
        unchanged("ids", 1);
        if (new Section("sources", 1).enter(in)) {
            // Today's begin with a list of counts, which may be empty.
            in.prepend(out -> out.putLong(0));
            parts.read(new Section("sources", 2), in);
        }
        if (new Section("join", 2).enter(in)) {
            new Level2Impressions(in, parts.join().loader(), parts.settings().clickWindowMillis()).read();
        }
        parts.join().readRows(in);
    }

    private void readChallenger() throws IOException {
        String name = in.getString();
        FormatLevel.read(in);
        Map<String, Object> settings = Documents.read(in);
        Challenger challenger = parts.addChallenger(name, settings);
        readPipeline(settings, challenger.pipeline());
        challenger.pipeline().setRefusedRows(in.getTotal());
        challenger.contest().read(in);
    }

    private void readPipeline(Map<String, Object> settings, Pipeline into) throws IOException {
        into.readScales(in);
        OldLearners.read(in, settings, into);
    }

    private void unchanged(String name, int version) throws IOException {
        var section = new Section(name, version);
        if (section.enter(in)) {
            parts.read(section, in);
        }
    }
}
