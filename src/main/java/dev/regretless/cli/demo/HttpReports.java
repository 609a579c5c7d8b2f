package dev.regretless.cli.demo;

import dev.regretless.cli.client.PatientCalls;
import dev.regretless.feature.Feed;
import dev.regretless.input.Options;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Posts events to the service. */
public record HttpReports(PatientCalls service) implements Reports {
    @Override
    public List<Map<String, String>> open(String model, List<Feed> feeds) {
        return List.of();
    }

    @Override
    public void send(String model, Feed feed, List<Map<String, Object>> events)
            throws IOException, InterruptedException {
        service.send(
                "POST",
                model + "/" + (feed == Feed.EXAMPLES ? "update" : Options.spelling(feed)),
                Map.of("events", events));
    }
}
