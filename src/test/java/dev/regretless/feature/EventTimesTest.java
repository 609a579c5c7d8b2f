package dev.regretless.feature;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventTimesTest {
    private static final long EVENING = Instant.parse("2026-03-14T20:05:00Z").toEpochMilli();

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            1773518700                        ~
            1773518700000.0                   ~
            1773518700000000                  ~
            1773518700000000000               ~
            2026-03-14T20:05:00UTC            ~
            2026-03-14 22:05:00.000000 +0200  ~
            2026-03-14 20:05:00 +0000 UTC     ~
            2026/3/14 20:05                   ~
            2026-03-14 20:05:00,000           ~
            14.03.2026 20:05                  ~
            14-Mar-26 20:05                   ~
            14/Mar/2026:15:05:00 -0500        ~
            Sat, 14 Mar 2026 20:05:00 GMT     ~
            March 14, 2026, 8:05 PM           ~
            3/14/26 8:05:00 PM                ~ month-first
            14/03/2026 20:05                  ~ day-first
            14/3/2026 20:05                   ~ dd/MM/yyyy HH:mm
            14/03/2026 20:05:00               ~ dd/MM/yyyy
            03/14/2026 08:05 PM               ~ %m/%d/%Y %I:%M %p
            2603142005                        ~ yyMMddHHmm
            14.03.26 20:05                    ~ day-first
            03.14.2026 20:05                  ~ month-first
            14/Mar/2026:22:05:00 +0200        ~ %d/%b/%Y:%H:%M:%S %z
            14 03 2026 at 21:05 +01:00        ~ %d %m %Y at %H:%M %z
            """)
    void eachFormGivesTheSameInstant(String text, String format) {
        assertThat(new EventTimes(format).read("at", text)).isEqualTo(EVENING);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            03/04/2026           ~                  ~ --time-format
            1.77352E+15          ~                  ~ rounded by a spreadsheet
            20260314200500       ~                  ~ after the year 2200
            2026-02-30           ~                  ~ ISO 8601
            2026-03-14 13:05 PM  ~                  ~ ISO 8601
            03/14/2026           ~ day-first        ~ no time in the format
            30/02/2026           ~ dd/MM/yyyy       ~ no time in the format
            14/03/2026 08:05     ~ dd/MM/yyyy hh:mm ~ no time in the format
            14/03/2026 08:05+01:30 ~ dd/MM/yyyy HH:mmX ~ no time in the format
            14/03/2026           ~ %q               ~ must be day-first
            """)
    void whatIsInDoubtIsRefusedByName(String text, String format, String cause) {
        assertThatThrownBy(() -> new EventTimes(format).read("at", text)).hasMessageContaining(cause);
    }
}
