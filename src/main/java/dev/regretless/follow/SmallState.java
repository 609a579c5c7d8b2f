package dev.regretless.follow;

import dev.regretless.feature.FieldNames;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import dev.regretless.learn.MeanValue;
import dev.regretless.predict.Arms;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.Split;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.Documents;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that scoring reads outside the tables, in one state of a model: the settings, the learner's own numbers and the
 * names of the fields. Each delta has it whole, so a follower makes a new predictor from it and changes no old one.
 */
record SmallState(Cursor cursor, byte[] bytes) {
    private static final int MAX_BYTES = 64 << 20;
    private static final Section VALUES = new Section("values", 1);
    private static final Section ARMS = new Section("arms", 1);

    static SmallState of(ServingState state, long stamp) {
        return new SmallState(new Cursor(state.version(), stamp), StateWriter.toBytes(Frame.LEVEL, out -> {
            write(out, state.predictor());
            state.fieldNames().write(out);
            MeanValue values = state.predictor().followedValues();
            if (values != null) {
                VALUES.begin(out);
                values.writeScale(out);
            }
            if (!state.arms().shared().isEmpty()) {
                ARMS.begin(out);
                state.arms().split().write(out);
                state.arms().shared().forEach(challenger -> write(out, challenger));
            }
        }));
    }

    private static void write(StateSink out, Predictor predictor) {
        Documents.write(out, predictor.scoringDocument());
        predictor.writeWeights(out);
    }

    /** Returns a state whose tables are empty. It takes over the hashers of an earlier one. */
    ServingState parse(@Nullable ServingState earlier, UndefinedLogits undefined) throws IOException {
        return StateReader.read(ByteBuffer.wrap(bytes), in -> {
            Predictor own = read(in, earlier == null ? null : earlier.predictor(), undefined);
            FieldNames names = FieldNames.read(in);
            Predictor serving = VALUES.enter(in) ? own.valuing(MeanValue.readScale(in, 0)) : own;
            Split split = ARMS.enter(in) ? Split.read(in) : Split.NONE;
            var challengers = new TreeMap<String, Predictor>();
            for (String name : split.buckets().keySet()) {
                Predictor before =
                        earlier == null ? null : earlier.arms().challengers().get(name);
                challengers.put(name, read(in, before, undefined).beside(serving));
            }
            return new ServingState(cursor.version(), serving, new Arms(split, challengers), names);
        });
    }

    private static Predictor read(StateReader in, @Nullable Predictor earlier, UndefinedLogits undefined)
            throws IOException {
        return Predictor.readWeights(in, settings(Documents.read(in)), earlier, undefined);
    }

    /** Weights mean something only to the revision that wrote them, so an older one is refused as a newer one is. */
    private static ModelSettings settings(Map<String, Object> document) throws UnusableWeights {
        Map<?, ?> learner = document.get("learner") instanceof Map<?, ?> given ? given : Map.of();
        String refusal = "this release cannot score revision " + learner.get("revision") + " of the learner "
                + learner.get("type");
        try {
            ModelSettings settings = ModelSettings.parse(document);
            if (!Long.valueOf(settings.type().revision()).equals(learner.get("revision"))) {
                throw new UnusableWeights(UserText.printable(refusal + ", so upgrade the service"));
            }
            return settings;
        } catch (InvalidInputException e) {
            throw new UnusableWeights(
                    UserText.printable(refusal + " with its settings, so upgrade it (" + e.getMessage() + ")"));
        }
    }

    void write(StateSink out) {
        cursor.write(out);
        out.putBytes(ByteBuffer.wrap(bytes));
    }

    static SmallState read(StateReader in) throws IOException {
        Cursor cursor = Cursor.read(in);
        ByteBuffer stored = in.getBytes(MAX_BYTES);
        byte[] bytes = new byte[stored.remaining()];
        stored.get(bytes);
        return new SmallState(cursor, bytes);
    }
}
