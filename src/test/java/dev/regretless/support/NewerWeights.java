package dev.regretless.support;

import dev.regretless.state.Documents;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateWriter;
import java.nio.ByteBuffer;
import java.util.Map;

/** The start of a full copy from a later release. */
public final class NewerWeights {
    private NewerWeights() {}

    public static byte[] copyOfRevision(long revision) {
        byte[] smallState = StateWriter.toBytes(
                FormatLevel.V2,
                out -> Documents.write(out, Map.of("learner", Map.of("type", "auto", "revision", revision))));
        return StateWriter.toBytes(FormatLevel.V2, out -> {
            out.putLongs(new long[] {0, 1, 1});
            out.putBytes(ByteBuffer.wrap(smallState));
        });
    }
}
