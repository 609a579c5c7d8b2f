package dev.regretless.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.InputLimits;
import dev.regretless.follow.ServedModel;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogsTest extends LocalEngine {
    private static final long ROOM = 10_000_000;
    private static final RequestLimits LIMITS = new RequestLimits(100_000, 5000, 5_000_000);

    private final FeatureHasher hasher = new FeatureHasher(Rows.settings("{}").features(), InputLimits.DEFAULT);

    private Catalog catalog(int number, int size) {
        String body = IntStream.range(0, size)
                .mapToObj(i -> "{'id':" + i + ",'features':{'ad':'a" + number + "'}}")
                .collect(Collectors.joining(",", "{'candidates':[", "]}"));
        return new Catalog(Rows.json(body).getBytes(UTF_8), hasher, LIMITS);
    }

    private static boolean has(Catalogs catalogs, ServedModel model, Catalog catalog) {
        return catchThrowable(() -> catalogs.find(model, catalog.name())) == null;
    }

    @ParameterizedTest
    @CsvSource({"flooder,here,m,1", "quiet,elsewhere,m,300", "quiet,here,other,300"})
    void aFloodPushesOutOnlyItsSendersOwnAndStaysWithinTheBounds(String key, String address, String target, int size)
            throws IOException {
        Map<String, LiveModel> models = Map.of("m", create("m"), "other", create("other"));
        var catalogs = new Catalogs(ROOM);
        Catalog quiet = catalog(-1, 500);
        catalogs.add(models.get("m"), quiet, new Catalogs.Caller("quiet", "here"));
        List<Catalog> flood = IntStream.range(0, size == 1 ? 1200 : 100)
                .mapToObj(number -> catalog(number, size))
                .toList();
        for (Catalog catalog : flood) {
            catalogs.add(models.get(target), catalog, new Catalogs.Caller(key, address));
            assertThat(has(catalogs, models.get(target), flood.get(0)))
                    .as("one that is in use")
                    .isTrue();
        }

        assertThat(has(catalogs, models.get("m"), quiet)).isTrue();
        List<Catalog> held = flood.stream()
                .filter(catalog -> has(catalogs, models.get(target), catalog))
                .toList();
        assertThat(held)
                .hasSizeBetween(30, 999)
                .contains(flood.get(flood.size() - 1))
                .doesNotContain(flood.get(1));
        assertThat(quiet.bytes() + held.stream().mapToLong(Catalog::bytes).sum())
                .isLessThanOrEqualTo(ROOM);
    }

    @Test
    void oneKeyCannotTakeAllTheRoomFromSeveralAddresses() throws IOException {
        LiveModel model = create("m");
        var catalogs = new Catalogs(2 * catalog(1, 1000).bytes() + 100);
        Catalog quiet = catalog(0, 50);
        catalogs.add(model, quiet, new Catalogs.Caller("quiet", "here"));
        for (int number = 1; number < 5; number++) {
            catalogs.add(model, catalog(number, 1000), new Catalogs.Caller("greedy", "address " + number));
        }
        assertThat(has(catalogs, model, quiet)).isTrue();
    }

    @Test
    void oneThatWouldTakeOverHalfTheRoomIsRefused() throws IOException {
        LiveModel model = create("m");
        Catalog large = catalog(0, 100);
        assertThatThrownBy(() -> new Catalogs(2 * large.bytes() - 2).add(model, large, new Catalogs.Caller("", "")))
                .hasMessageContaining("limits.catalog-memory");
    }
}
