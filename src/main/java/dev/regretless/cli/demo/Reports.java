package dev.regretless.cli.demo;

import dev.regretless.feature.Feed;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The way by which the ad server's events reach a model. */
public interface Reports {
    /** Makes the way for some of a model's feeds, and returns the model's setting {@code sources}. */
    List<Map<String, String>> open(String model, List<Feed> feeds) throws IOException;

    /** Each event has an id. */
    void send(String model, Feed feed, List<Map<String, Object>> events) throws IOException, InterruptedException;
}
