package dev.regretless.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.regretless.log.kafka.TopicWriter;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Leads a running release into the states that are hard to migrate, by its HTTP routes alone. Each model's name ends
 * with the format level that made it.
 */
record Cases(Http http, int level) {
    static final String BROKER = "127.0.0.1:19092";
    static final String AUTO = "{'memory':'4MiB','regret':{'window':20}}";
    static final String FTRL = "{'learner':{'type':'ftrl'},'features':{'fields':{'price':'scaled'}},'memory':'1MiB',"
            + "'regret':{'window':20},'clickWindow':'1s'}";

    void addAll() throws IOException {
        addAuto();
        addRestored();
        addPending();
        if (level > 1) {
            continueAuto("auto-" + (level - 1));
            addUploaded();
            addHeld();
            addSources();
        }
        if (level > 2) {
            addFamily();
            addLiveTest();
        }
    }

    private String create(String kind, String settings) {
        String name = kind + "-" + level;
        http.put(name, settings).ok();
        return name;
    }

    private void addAuto() {
        String model = create("auto", AUTO);
        http.put(model + "/challengers/crossed", "{'crosses':[['age','topic']]}")
                .ok();
        http.put(model + "/challengers/dense", "{'learner':{'type':'ons'}}").ok();
        CaseRows.learn(http, model, 0, 2500);
        http.snapshot(model);
        CaseRows.learn(http, model, 2500, 3000);
    }

    /** A model of the release before goes on, and is stored at this level with the learners that it has. */
    private void continueAuto(String model) {
        http.send("PATCH", model, Rows.json("{'segments':['device']}")).ok();
        CaseRows.learn(http, model, 3000, 3500);
        http.put(model + "/challengers/copy", "{'start':'copy'}").ok();
        http.snapshot(model);
        CaseRows.learn(http, model, 3500, 4000);
    }

    /** Its log has an upload, a rollback, the rolled-back ids once more, and an undo. */
    private void addRestored() {
        String donor = create("donor", FTRL);
        http.lines(donor + "/update", Rows.examples(0, 100)).ok();
        String model = create("restored", FTRL);
        http.lines(model + "/update", Rows.allClicked(5000, 5050)).ok();
        http.copy(donor, http, model);
        http.put(model + "/challengers/bayes", "{'learner':{'type':'bayes'}}").ok();
        http.lines(model + "/update", Rows.examples(100, 200)).ok();
        String snapshot = http.snapshot(model);
        http.lines(model + "/update", Rows.allClicked(200, 250)).ok();
        http.post(model + "/rollback", "{'snapshot':'%s'}", snapshot).ok();
        http.lines(model + "/update", Rows.examples(200, 300)).ok();
        long before = http.version(model);
        http.lines(model + "/update", Rows.allClicked(6000, 6050)).ok();
        http.lines(model + "/update", Rows.examples(300, 400)).ok();
        http.undo(model, before, before + 50);
        http.lines(model + "/update", Rows.examples(400, 500)).ok();
    }

    /** Impressions that are learned, others that are pending in a snapshot and after it, and clicks that wait. */
    private void addPending() {
        String model = create("pending", FTRL);
        showAndClick(model, 0, 200);
        awaitCount(model, "/examples", 200);
        http.send("PATCH", model, Rows.json("{'clickWindow':'1h'}")).ok();
        showAndClick(model, 200, 400);
        http.lines(model + "/clicks", Rows.clicks(600, 700)).ok();
        http.snapshot(model);
        showAndClick(model, 400, 600);
    }

    /** Its older pending impressions came with an upload, and so are in no log. */
    private void addUploaded() {
        String model = "uploaded-" + level;
        http.copy("pending-" + level, http, model);
        http.lines(model + "/impressions", Rows.impressions(600, 700)).ok();
    }

    /** Its clicks have stopped, so impressions wait past their window. */
    private void addHeld() {
        String model = create("held", FTRL.replace("'1s'", "'1s','maxClickWait':'1h'"));
        showAndClick(model, 0, 500);
        awaitCount(model, "/examples", 500);
        http.lines(model + "/impressions", Rows.impressions(500, 1000)).ok();
        awaitCount(model, "/feeds/held", 500);
        http.snapshot(model);
    }

    /** A child has learned conversions, their values and their delays, in a snapshot and after it. */
    private void addFamily() {
        String parent = create("parent", FTRL);
        String child = create("child", FTRL.replace("'1s'", "'1s','parent':'" + parent + "'"));
        for (int end = 300; end <= 1800; end += 300) {
            List<String> clicks = Rows.clicks(end - 300, end);
            http.lines(child + "/conversions", sales(clicks, 0)).ok();
            showAndClick(parent, end - 300, end);
            awaitCount(parent, "/examples", end);
            awaitCount(child, "/join/waitingClicks", 0);
            awaitCount(child, "/join/pending", 0);
            // These come after the window, so the child follows its later rows and learns their delays.
            http.lines(child + "/conversions", sales(clicks, 1)).ok();
            if (end == 1500) {
                assertThat(http.get(child).ok().at("/join/followed").asLong()).isPositive();
                http.snapshot(parent);
                http.snapshot(child);
            }
        }
    }

    /** Conversions with values, for every third click. */
    private static List<String> sales(List<String> clicks, int first) {
        return IntStream.range(0, clicks.size() / 3)
                .mapToObj(at -> clicks.get(3 * at + first).replace("}", ",\"value\":" + (20 + at) + "}"))
                .toList();
    }

    /** Two arms have earnings, in a snapshot and after it, and half of the non-clicks are learned. */
    private void addLiveTest() {
        String model = create("tested", FTRL.replace("'1s'", "'1s','downsample':0.5"));
        http.put(model + "/challengers/crossed", "{'crosses':[['site','ad']],'share':0.5}")
                .ok();
        for (int end : List.of(300, 600)) {
            List<String> shown = IntStream.range(end - 300, end)
                    .mapToObj(id -> inItsArm(model, id))
                    .toList();
            http.lines(model + "/impressions", shown).ok();
            http.lines(model + "/clicks", Rows.clicks(end - 300, end)).ok();
            awaitCount(model, "/join/pending", 0);
            if (end == 300) {
                http.snapshot(model);
            }
        }
    }

    private String inItsArm(String model, int id) {
        String arm = http.post(model + "/predict", "{'features':{},'unit':'u%d'}", id)
                .ok()
                .path("arm")
                .asString();
        return Rows.json("{'arm':'%s','unit':'u%d','bid':0.5,", arm, id)
                + Rows.impressions(id, id + 1).get(0).substring(1);
    }

    private void addSources() throws IOException {
        String source = "{'connection':'local','topic':'%1$s-" + level + "','feed':'%1$s','from':'earliest'}";
        try (var writer = new TopicWriter(BROKER)) {
            writer.create("impressions-" + level, 2);
            writer.create("clicks-" + level, 2);
            String model = create(
                    "sources",
                    FTRL.replace(
                            "'1s'",
                            "'1h','sources':[" + source.formatted("impressions") + "," + source.formatted("clicks")
                                    + "]"));
            for (int end : List.of(100, 200)) {
                produce(writer, "impressions", Rows.impressions(end - 100, end));
                produce(writer, "clicks", Rows.clicks(end - 100, end));
                awaitCount(model, "/sources/0/messages", end);
                awaitCount(model, "/sources/1/messages", Rows.clicks(0, end).size());
                if (end == 100) {
                    http.snapshot(model);
                }
            }
        }
    }

    private void produce(TopicWriter writer, String feed, List<String> messages) throws IOException {
        var byKey = new LinkedHashMap<String, String>();
        messages.forEach(message -> byKey.put(message, message));
        writer.send(feed + "-" + level, byKey);
    }

    private void showAndClick(String model, int from, int to) {
        http.lines(model + "/impressions", Rows.impressions(from, to)).ok();
        http.lines(model + "/clicks", Rows.clicks(from, to)).ok();
    }

    private void awaitCount(String model, String pointer, long count) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> http.get(model).ok().at(pointer).asLong() == count);
    }
}
