package dev.regretless.format;

import dev.regretless.follow.ModelCopy;
import dev.regretless.support.Following;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Forges the full copy or the delta that a release has recorded, and has a follower take both and score. */
final class ForgedWeights {
    private static final List<ForgedStream> HONEST =
            Stream.of("copy", "delta").map(ForgedWeights::honest).toList();

    private ForgedWeights() {}

    private static ForgedStream honest(String name) {
        try {
            return new ForgedStream(
                    Files.readAllBytes(Path.of("src/test/resources/released/0.2.0/weights/auto-" + name + ".bin")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The recipe's first byte says which of the two is forged. */
    static void follow(byte[] recipe) throws IOException {
        var copy = new ModelCopy("m");
        for (int answer = 0; answer < HONEST.size(); answer++) {
            Following.take(copy, HONEST.get(answer).forge((recipe[0] & 1) == answer ? recipe : new byte[1]));
        }
        Following.auction(copy);
    }
}
