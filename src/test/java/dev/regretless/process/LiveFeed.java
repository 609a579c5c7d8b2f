package dev.regretless.process;

import dev.regretless.support.Http;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * One model's impressions and clicks, sent a round at a time through pipelines that can be made to fail. Every tenth
 * impression is clicked, so two models differ only by what their feeds did.
 */
final class LiveFeed {
    static final long WINDOW_MILLIS = 2000;
    static final int IMPRESSIONS_A_ROUND = 250;
    static final int ONE_IN = 10;

    private static final int SITES = 3;

    final String model;

    /** Every status that {@link #look} has found. */
    final Set<String> statuses = new TreeSet<>();

    private final Http http;
    private final boolean timed;
    private final List<String> impressions = new ArrayList<>();
    private final Deque<Click> clicks = new ArrayDeque<>();
    private long clickLagMillis;
    private int deliverOneClickIn = 1;
    private boolean impressionsStalled;
    private int shown;

    private record Click(long due, String row) {}

    LiveFeed(Http http, String model, boolean timed, String maxClickWait) {
        this.http = http;
        this.model = model;
        this.timed = timed;
        http.put(
                        model,
                        "{'learner':{'type':'ftrl'},'memory':'1MiB','clickWindow':'%dms','maxClickWait':'%s'}",
                        WINDOW_MILLIS,
                        maxClickWait)
                .ok();
    }

    void delayClicks(long millis) {
        clickLagMillis = millis;
    }

    void deliverOneClickIn(int count) {
        deliverOneClickIn = count;
    }

    void stallImpressions(boolean stalled) {
        impressionsStalled = stalled;
    }

    /** Shows a round of impressions, and delivers whatever is due. */
    void round() {
        long now = System.currentTimeMillis();
        String time = timed ? ",\"time\":" + now : "";
        for (int i = 0; i < IMPRESSIONS_A_ROUND; i++, shown++) {
            impressions.add("{\"id\":" + shown + time + ",\"features\":{\"site\":\"s" + shown % SITES + "\"}}");
            if (shown % (ONE_IN * deliverOneClickIn) == 0) {
                clicks.add(new Click(now + clickLagMillis, "{\"id\":" + shown + time + "}"));
            }
        }
        if (!impressionsStalled) {
            http.lines(model + "/impressions", impressions).ok();
            impressions.clear();
        }
        var due = new ArrayList<String>();
        while (!clicks.isEmpty() && clicks.peekFirst().due() <= now) {
            due.add(clicks.removeFirst().row());
        }
        if (!due.isEmpty()) {
            http.lines(model + "/clicks", due).ok();
        }
    }

    int shown() {
        return shown;
    }

    JsonNode look() {
        JsonNode view = http.get(model).ok();
        statuses.add(view.path("status").asString());
        return view;
    }

    long learned() {
        return look().path("examples").asLong();
    }

    long dropped() {
        return look().at("/join/withheld").asLong();
    }

    double probability() {
        return http.post(model + "/predict", "{'features':{'site':'s0'}}")
                .ok()
                .path("probability")
                .asDouble();
    }
}
