package dev.regretless.format;

import dev.regretless.engine.TodaysWeights;
import dev.regretless.follow.ModelCopy;
import dev.regretless.support.Following;
import java.io.IOException;
import java.util.List;

/** Forges the full copy or the delta of a model, and has a follower take both and score. */
final class ForgedWeights {
    private static final List<ForgedStream> HONEST =
            TodaysWeights.copyAndDelta().stream().map(ForgedStream::new).toList();

    private ForgedWeights() {}

    /** The recipe's first byte says which of the two is forged. */
    static void follow(byte[] recipe) throws IOException {
        var copy = new ModelCopy("m");
        for (int answer = 0; answer < HONEST.size(); answer++) {
            Following.take(copy, HONEST.get(answer).forge((recipe[0] & 1) == answer ? recipe : new byte[1]));
        }
        Following.auction(copy);
    }
}
