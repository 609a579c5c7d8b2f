package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentCheckTest {

    @ParameterizedTest
    @CsvSource({
        "REGRETLESS_AUTH_KEY_ADMIN, REGRETLESS_AUTH_KEYS_ADMIN",
        "REGRETLESS_KEYS_ADMIN, REGRETLESS_AUTH_KEYS_ADMIN",
        "REGRETLES_DATADIR, REGRETLESS_DATADIR",
        "REGRETLESS_KAFKA_BOOTSTRAP_SERVER, REGRETLESS_KAFKA_BOOTSTRAPSERVERS",
        "REGRETLESS_SNAPSHOT_HISTORY, REGRETLESS_SNAPSHOTS_HISTORY",
        "REGRETLESS_KAFKA_PROPERTIS_SASL_MECHANISM, REGRETLESS_KAFKA_PROPERTIES_"
    })
    void aNearMissIsRefusedWithTheRightName(String variable, String meant) {
        Throwable refusal = catchThrowable(() -> EnvironmentCheck.check(variable));

        assertThat(refusal).isInstanceOf(StartRefused.class).hasMessageContaining(variable);
        assertThat(new StartRefused.Analyzer().analyze(refusal).getAction()).contains(meant);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "REGRETLESS_DATA_DIR",
                "REGRETLESS_AUTH_KEYS_ADMIN_0",
                "REGRETLESS_KAFKA_PROPERTIES_SASL_JAAS_CONFIG",
                "REGRETLESS_CONNECTIONS_DEMO_BOOTSTRAPSERVERS",
                "REGRETLESS_KEY",
                "REGRETLESS_DATA",
                "REGRETLESS_TOOLS",
                "REGRETLESS_PORT",
                "REGRETLESS_SERVICE_PORT_HTTP",
                "REGRETLESS_S3_PORT",
                "REGRETLESS_KAFKA_PORT_9092_TCP_ADDR",
                "PATH"
            })
    void settingsAndOtherProgramsVariablesPass(String variable) {
        assertThatCode(() -> EnvironmentCheck.check(variable)).doesNotThrowAnyException();
    }
}
