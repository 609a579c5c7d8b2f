package dev.regretless.format.text;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stream that decodes, and whose failures are put in a user's words. */
final class ExplainedInput extends BlockInput {
    private final InputStream in;
    private final Function<Exception, @Nullable String> explanation;

    /** Takes a function that explains a failure, or gives null for one that is not the input's fault. */
    ExplainedInput(InputStream in, Function<Exception, @Nullable String> explanation) {
        this.in = in;
        this.explanation = explanation;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            return in.read(into, offset, length);
        } catch (UnreadableInputException | InvalidInputException | Refusal explained) {
            throw explained;
        } catch (IOException | RuntimeException e) {
            String reason = explanation.apply(e);
            if (reason == null) {
                throw e;
            }
            throw new UnreadableInputException(reason);
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
