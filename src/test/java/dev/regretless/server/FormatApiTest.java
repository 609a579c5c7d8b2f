package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.state.FormatLevel;
import dev.regretless.support.Rows;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatApiTest extends SharedService {
    private static final int NEWEST = FormatLevel.NEWEST.number();

    @Test
    void aNewDeploymentIsAtTheHighestLevelAndAskingForThatAgainChangesNothing() {
        String levels = Rows.json("{'level':%d,'supported':%d,'modelsBehind':[]}", NEWEST, NEWEST);
        create("{}");
        String before = http.stateChecksum(m);

        assertThat(http.get("/v1/format").ok()).hasToString(levels);
        for (String body : List.of("", "{}", "{'level':" + NEWEST + "}")) {
            assertThat(http.put("/v1/format", body).ok()).hasToString(levels);
        }
        assertThat(http.stateChecksum(m)).isEqualTo(before);
        assertThat(http.metric("format_level")).isEqualTo(NEWEST);
        assertThat(http.metric("format_supported_level")).isEqualTo(NEWEST);
    }

    @Test
    void aLowerAnUnsupportedAndAMalformedLevelAreRefused() {
        http.put("/v1/format", "{'level':%d}", NEWEST - 1).refused(409, "level " + NEWEST, "cannot be lowered");
        for (long level : new long[] {0, NEWEST + 1, (1L << 32) + NEWEST}) {
            http.put("/v1/format", "{'level':%d}", level).refused(400, "from 1 to " + NEWEST, "this release supports");
        }
        http.put("/v1/format", "{'level':1.5}").refused(400, "whole number");
        http.put("/v1/format", "{'level':'2'}").refused(400, "whole number");
        http.put("/v1/format", "{'levle':1}").refused(400, "the nearest is 'level'");
    }
}
