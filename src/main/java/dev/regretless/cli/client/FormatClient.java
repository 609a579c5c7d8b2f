package dev.regretless.cli.client;

import dev.regretless.state.FormatLevel;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Reads the format level from each pod of a deployment, and raises it once all of them support this release's. */
public final class FormatClient {
    private static final String PATH = "/v1/format";
    private static final int TARGET = FormatLevel.NEWEST.number();
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration RAISE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Pods pods;

    /** What one pod said. Both levels are 0 if it gave none, and {@code description} then says why. */
    public record Answer(PatientCalls pod, int level, int supported, boolean hasModelsBehind, String description) {}

    public FormatClient(Pods pods) {
        this.pods = pods;
    }

    public List<Answer> read() throws IOException {
        var answers = new ArrayList<Answer>();
        for (PatientCalls pod : pods.current()) {
            answers.add(ask(pod));
        }
        return answers;
    }

    /**
     * Raises the level, and returns the one that the deployment has then. Every failure is waited out, since during a
     * rollout a pod may be starting or stopping, lack the route, or know other keys.
     *
     * @param waitingFor is told the obstacle, whenever that changes
     * @throws IOException with the last obstacle, once {@code patience} has passed
     */
    public int raise(Duration patience, Consumer<String> waitingFor) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        String reported = "";
        while (true) {
            try {
                return tryToRaise();
            } catch (IOException obstacle) {
                if (System.nanoTime() - deadline >= 0) {
                    throw obstacle;
                }
                if (!reported.equals(obstacle.getMessage())) {
                    reported = String.valueOf(obstacle.getMessage());
                    waitingFor.accept(reported);
                }
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private int tryToRaise() throws IOException {
        List<Answer> answers = read();
        int level = answers.stream().mapToInt(Answer::level).max().orElseThrow();
        // Most upgrades bring no new level, and need not wait for their rollout.
        if (level > TARGET || (level == TARGET && answers.stream().noneMatch(Answer::hasModelsBehind))) {
            return level;
        }
        List<String> behind = answers.stream()
                .filter(answer -> answer.supported < TARGET)
                .map(Answer::description)
                .toList();
        if (!behind.isEmpty()) {
            throw new IOException(
                    "not every pod is known to support format level " + TARGET + ": " + String.join("; ", behind));
        }
        return answers.stream()
                .filter(Answer::hasModelsBehind)
                .findFirst()
                .orElse(answers.get(0))
                .pod
                .sendOnce("PUT", PATH, "{\"level\":" + TARGET + "}", RAISE_TIMEOUT)
                .path("level")
                .asInt(0);
    }

    private static Answer ask(PatientCalls pod) {
        try {
            JsonNode format = pod.sendOnce("GET", PATH, "", READ_TIMEOUT);
            int level = format.path("level").asInt(0);
            int supported = format.path("supported").asInt(0);
            JsonNode behind = format.path("modelsBehind");
            return new Answer(
                    pod,
                    level,
                    supported,
                    !behind.isEmpty(),
                    pod.address() + " is at level " + level + " and supports " + supported
                            + (behind.isEmpty() ? "" : ", with models still to raise: " + behind));
        } catch (IOException e) {
            return new Answer(pod, 0, 0, false, String.valueOf(e.getMessage()));
        }
    }
}
