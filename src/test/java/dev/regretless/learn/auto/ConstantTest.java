package dev.regretless.learn.auto;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConstantTest {
    @Test
    void theDesignNoteListsEveryConstantWithItsValue() throws IOException {
        Map<String, Double> listed = Pattern.compile("`([A-Z_]+)` \\| ([0-9.e-]+) ")
                .matcher(Files.readString(Path.of("docs/auto.md")))
                .results()
                .collect(toMap(match -> match.group(1), match -> Double.valueOf(match.group(2))));

        assertThat(listed).isEqualTo(Stream.of(Constant.values()).collect(toMap(Constant::name, Constant::released)));
    }
}
