package dev.regretless.cli.demo;

import dev.regretless.feature.Feed;
import dev.regretless.format.json.Json;
import dev.regretless.input.Options;
import dev.regretless.log.kafka.TopicWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes events to a topic for each feed of each model, keyed by their ids. */
public record TopicReports(TopicWriter topics) implements Reports {
    private static final int PARTITIONS = 6;

    @Override
    public List<Map<String, String>> open(String model, List<Feed> feeds) throws IOException {
        var sources = new ArrayList<Map<String, String>>();
        for (Feed feed : feeds) {
            topics.create(topic(model, feed), PARTITIONS);
            sources.add(Map.of(
                    "connection",
                    "demo",
                    "topic",
                    topic(model, feed),
                    "feed",
                    Options.spelling(feed),
                    "from",
                    "earliest"));
        }
        return sources;
    }

    @Override
    public void send(String model, Feed feed, List<Map<String, Object>> events) throws IOException {
        var messages = new LinkedHashMap<String, String>();
        events.forEach(event -> messages.put(String.valueOf(event.get("id")), Json.write(event)));
        topics.send(topic(model, feed), messages);
    }

    private static String topic(String model, Feed feed) {
        return model + "-" + Options.spelling(feed);
    }
}
