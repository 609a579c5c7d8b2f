package dev.regretless.release;

import dev.regretless.cluster.LocalCluster;
import dev.regretless.support.Http;
import dev.regretless.support.Releases;
import dev.regretless.support.ServiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs a release's own jar through the {@link Cases} and kills it. It records the data directory as {@code data.zip},
 * what the release said of each model as {@code answers.json}, and two snapshots as {@code downloads.zip}.
 */
public final class CaseRecorder {
    private static final JsonMapper MAPPER = new JsonMapper();

    private CaseRecorder() {}

    /** Takes the jar, its format level, the folder to write, and after level 1 the cases of the release before. */
    public static void main(String[] arguments) throws IOException {
        int level = Integer.parseInt(arguments[1]);
        Path folder = Files.createDirectories(Path.of(arguments[2]));
        Path data = Files.createTempDirectory("cases");
        List<String> java = List.of(ServiceProcess.JAVA, "-jar", arguments[0]);
        // The logs of earlier releases' models are old by now, and must stay whole.
        var options = new ArrayList<>(List.of("--data-dir", data.toString(), "--regretless.snapshots.history=3650d"));
        ObjectNode answers = MAPPER.createObjectNode();
        try (var cluster = new LocalCluster()) {
            if (level > 1) {
                Releases.unzip(Path.of(arguments[3], "data.zip"), data);
                cluster.run("start", "kafka");
                options.add("--regretless.connections.local.bootstrap-servers=" + Cases.BROKER);
            }
            try (var service = new ServiceProcess(java, options)) {
                new Cases(service.http(), level).addAll();
                describeModels(service.http(), answers);
            }
            Releases.zip(data, folder.resolve("data.zip"));
            try (var service = new ServiceProcess(java, options)) {
                recordWhatFollows(service.http(), level, answers, folder);
            }
        }
        MAPPER.writeValue(folder.resolve("answers.json"), answers);
    }

    private static void describeModels(Http http, ObjectNode answers) {
        for (JsonNode listed : http.get("/v1/models").ok()) {
            String model = listed.path("name").asString();
            ObjectNode answer = answers.putObject(model);
            answer.set("view", http.get(model).ok());
            answer.set("challengers", http.get(model + "/challengers").ok());
            Http.Reply history = http.get(model + "/history");
            if (history.status() == 200) {
                answer.set("history", history.json());
            }
            JsonNode parent = answer.at("/view/settings/parent");
            if (parent.isString()) {
                answer.put("meanValue", CaseRows.meanValue(http, parent.asString(), model));
            }
            answer.putPOJO("logits", CaseRows.logits(http, model));
        }
    }

    private static void recordWhatFollows(Http http, int level, ObjectNode answers, Path folder) throws IOException {
        Path downloads = Files.createTempDirectory("downloads");
        for (String model : List.of("auto-1", "pending-" + level)) {
            byte[] snapshot =
                    http.get(model + "/snapshots/" + http.snapshot(model)).bytes();
            Files.write(downloads.resolve(model), snapshot);
        }
        Releases.zip(downloads, folder.resolve("downloads.zip"));
        for (int made = 1; made <= level; made++) {
            answers.withObjectProperty("auto-" + made).put("nextLoss", CaseRows.nextLoss(http, "auto-" + made));
        }
    }
}
