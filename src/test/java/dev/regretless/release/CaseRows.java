package dev.regretless.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.support.Http;
import dev.regretless.support.SimulatedLog;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The rows of the recorded cases. Each release's answers to them are committed, so they must never change. */
final class CaseRows {
    /** The rows from here on are learned by no case, and judge the models that have been opened. */
    private static final int UNSEEN = 8000;

    private static final int PROBES = 100;
    private static final int JUDGED = 10_000;
    private static final List<String> TABLE = new SimulatedLog(SimulatedLog.Kind.ADDITIVE, UNSEEN + JUDGED, 200, 100, 7)
            .csv()
            .lines()
            .toList();

    private CaseRows() {}

    static void learn(Http http, String model, int from, int to) {
        send(http, model + "/update", from, to);
    }

    /** Returns the model's logit for each of some rows that it has not learned. */
    static double[] logits(Http http, String model) {
        return send(http, model + "/predict", UNSEEN, UNSEEN + PROBES)
                .path("predictions")
                .valueStream()
                .mapToDouble(it -> it.path("probability").asDouble())
                .map(p -> Math.log(p / (1 - p)))
                .toArray();
    }

    /** Returns what a child gives as the value of one row's conversion. */
    static double meanValue(Http http, String parent, String child) {
        return http.post(parent + "/predict", "{'features':{'site':'s5','ad':'a3'},'with':['%s']}", child)
                .ok()
                .requiredAt("/outcomes/" + child + "/meanValue")
                .asDouble();
    }

    /** Has the model learn 10,000 more rows, and returns its log loss on them. */
    static double nextLoss(Http http, String model) {
        double before = http.totalLoss(model);
        learn(http, model, UNSEEN, UNSEEN + JUDGED);
        return (http.totalLoss(model) - before) / JUDGED;
    }

    private static JsonNode send(Http http, String path, int from, int to) {
        String table = TABLE.get(0) + "\n" + String.join("\n", TABLE.subList(1 + from, 1 + to));
        return http.send("POST", path, "text/csv", table.getBytes(UTF_8)).ok();
    }
}
