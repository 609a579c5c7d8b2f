package dev.regretless.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Feed;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.server.Server;
import dev.regretless.service.RowFormat;
import dev.regretless.service.RowOptions;
import dev.regretless.service.ServiceLimits;
import dev.regretless.service.WriteService;
import dev.regretless.support.Advertisers;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Faults are logged on a clock that the test moves, and a service then opens that log and is asked about them. */
class OnCallTest {
    private static final int A_MINUTE = 1500;
    /** It is late enough for the service to keep the log. */
    private static final Instant START =
            Instant.now().truncatedTo(ChronoUnit.HOURS).minusSeconds(3600);

    private static final String PROMETHEUS = "/actuator/prometheus";

    private final Engines.TestClock clock = new Engines.TestClock();
    private final WriteService writes = new WriteService(
            new ServiceLimits(InputLimits.DEFAULT, new RequestLimits(5000, 100, 100_000), 1 << 25, 1 << 22, 1));

    @TempDir
    Path data;

    private void minutes(LiveModel model, Advertisers traffic, int count, Advertisers.Fault fault) throws IOException {
        for (int minute = 0; minute < count; minute++) {
            byte[] body = String.join("\n", traffic.examples(A_MINUTE, fault)).getBytes(UTF_8);
            writes.write(model, Feed.EXAMPLES, body, RowOptions.of(RowFormat.DETECTED), null);
            clock.advance(60_000);
        }
    }

    private static void ask(Http http, String model, UnaryOperator<String> spelling) {
        for (Advertisers.Showing showing : new Advertisers(9).next(1000, Advertisers.Fault.NONE)) {
            http.post(model + "/predict", "{'features':%s}", spelling.apply(showing.features()))
                    .ok();
        }
    }

    private static List<String> flagged(JsonNode entries, String name) {
        return entries.valueStream()
                .filter(entry -> !entry.path("status").asString().equals("ok"))
                .map(entry ->
                        entry.path(name).asString() + " " + entry.path("status").asString())
                .toList();
    }

    private static List<String> faultSeries(Http http, String model) {
        return http.get(PROMETHEUS)
                .text()
                .lines()
                .filter(line ->
                        line.matches("regretless_(segment_fault|field_fault|anomaly_).*model=\"" + model + "\".*")
                                && !line.endsWith(" 0.0"))
                .map(line -> line.replace('"', '\'').replaceAll("regretless_|,model='\\w+'| \\S+$", ""))
                .toList();
    }

    @Test
    @Tag("slow")
    void eachFaultIsNamedAndHealthyTrafficFlagsNone() throws IOException {
        clock.advance(START.toEpochMilli() - clock.millis());
        try (Engine engine = Engines.start(data, clock, Engines.KEEP_ALL)) {
            for (String name : List.of("sick", "well")) {
                engine.create(name, Rows.document("{'segments':['advertiser'],'memory':'8MiB'}"));
            }
            var traffic = new Advertisers(1);
            LiveModel sick = engine.model("sick");
            minutes(sick, traffic, 30, Advertisers.Fault.NONE);
            minutes(sick, traffic, 10, (advertiser, rate) -> rate + 0.2);
            sick.snapshots().take();
            minutes(sick, traffic, 20, Advertisers.brokenTracker(8, 0.28));
            sick.steering().freeze(true);
            minutes(engine.model("well"), traffic, 60, Advertisers.Fault.NONE);
        }
        try (Server server = Services.start(data)) {
            var http = new Http(server.address());
            ask(http, "well", UnaryOperator.identity());
            ask(http, "sick", UnaryOperator.identity());
            ask(http, "sick", features -> features.replace("site", "stie"));

            assertThat(http.get("well/history").ok().path("anomalies")).isEmpty();
            assertThat(http.get("well/segments/advertiser").ok().path("values")).hasSize(Advertisers.COUNT);
            assertThat(flagged(http.get("well/segments/advertiser").ok().path("values"), "value"))
                    .isEmpty();
            assertThat(flagged(http.get("well/fields").ok().path("fields"), "name"))
                    .isEmpty();
            assertThat(faultSeries(http, "well")).isEmpty();

            JsonNode values = http.get("sick/segments/Advertiser").ok().path("values");
            assertThat(flagged(values, "value")).containsExactly("adv8 clicks-down");
            assertThat(values.at("/0/clickRate").asDouble()
                            / values.at("/0/earlierClickRate").asDouble())
                    .isBetween(0.15, 0.45);
            assertThat(flagged(http.get("sick/fields").ok().path("fields"), "name"))
                    .containsExactlyInAnyOrder("stie never-learned", "site not-asked");
            assertThat(faultSeries(http, "sick"))
                    .containsExactlyInAnyOrder(
                            "anomaly_start_seconds{kind='clicks-up'}",
                            "anomaly_end_seconds{kind='clicks-up'}",
                            "segment_fault{field='advertiser',status='clicks-down',value='adv8'}",
                            "field_fault{field='stie',status='never-learned'}",
                            "field_fault{field='site',status='not-asked'}");
            theBadMinutesAreFoundAndUndone(http);
        }
    }

    private static void theBadMinutesAreFoundAndUndone(Http http) {
        JsonNode history = http.get("sick/history").ok();
        assertThat(history.path("minutes")).hasSize(61);
        assertThat(history.at("/hours/0/examples").asLong()).isEqualTo(60 * A_MINUTE);
        assertThat(history.path("anomalies")).hasSize(1);
        JsonNode bad = history.at("/anomalies/0");
        assertThat(bad.path("kind").asString()).isEqualTo("clicks-up");
        assertThat(Instant.parse(bad.path("from").asString())).isEqualTo(START.plusSeconds(30 * 60));
        assertThat(Instant.parse(bad.path("to").asString())).isEqualTo(START.plusSeconds(40 * 60));
        assertThat(http.metric("anomaly_start_seconds{kind='clicks-up',model='sick'}"))
                .isEqualTo(START.getEpochSecond() + 30 * 60);
        assertThat(http.get("sick/history?from=" + START.plusSeconds(35 * 60).atOffset(ZoneOffset.ofHours(2)) + "&to="
                                + (START.getEpochSecond() + 36 * 60 + 30))
                        .ok()
                        .path("minutes"))
                .hasSize(2);
        assertThat(http.get("sick").ok().at("/recent/examples").asLong()).isEqualTo(15 * A_MINUTE);

        assertThat(http.undo(
                        "sick",
                        bad.path("afterVersion").asLong(),
                        bad.path("throughVersion").asLong()))
                .isEqualTo(10 * A_MINUTE);
        JsonNode after = http.get("sick/history").ok();
        assertThat(after.path("minutes")
                        .valueStream()
                        .filter(minute -> minute.path("undone").asBoolean()))
                .hasSize(10);
        assertThat(after.at("/anomalies/0/undone").asBoolean()).isTrue();
        assertThat(after.path("actions").findValuesAsString("action")).containsExactly("freeze", "undo");
        assertThat(http.metric("anomaly_start_seconds{kind='clicks-up',model='sick'}"))
                .isZero();
        assertThat(flagged(http.get("sick/segments/advertiser").ok().path("values"), "value"))
                .containsExactly("adv8 clicks-down");
    }
}
