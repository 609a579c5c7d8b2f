package dev.regretless.follow;

import dev.regretless.feature.FieldNames;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import dev.regretless.learn.MeanValue;
import dev.regretless.predict.ModelSettings;
import dev.regretless.predict.Predictor;
import dev.regretless.predict.ServingState;
import dev.regretless.predict.UndefinedLogits;
import dev.regretless.state.Documents;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import dev.regretless.state.StateWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that scoring reads outside the tables, in one state of a model: the settings, the learner's own numbers and the
 * names of the fields. Each delta has it whole, so a follower makes a new predictor from it and changes no old one.
 */
record SmallState(Cursor cursor, byte[] bytes) {
    private static final int MAX_BYTES = 64 << 20;
    private static final Section VALUES = new Section("values", 1);

    static SmallState of(ServingState state, long stamp) {
        return new SmallState(new Cursor(state.version(), stamp), StateWriter.toBytes(Frame.LEVEL, out -> {
            Documents.write(out, state.predictor().scoringDocument());
            state.predictor().writeWeights(out);
            state.fieldNames().write(out);
            MeanValue values = state.predictor().followedValues();
            if (values != null) {
                VALUES.begin(out);
                values.writeScale(out);
            }
        }));
    }

    /** Returns a state whose tables are empty. */
    ServingState parse(@Nullable Predictor earlier, UndefinedLogits undefined) throws IOException {
        return StateReader.read(ByteBuffer.wrap(bytes), in -> {
            Predictor predictor = Predictor.readWeights(in, settings(Documents.read(in)), earlier, undefined);
            FieldNames names = FieldNames.read(in);
            return new ServingState(
                    cursor.version(),
                    VALUES.enter(in) ? predictor.valuing(MeanValue.readScale(in, 0)) : predictor,
                    names);
        });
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
