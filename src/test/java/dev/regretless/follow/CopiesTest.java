package dev.regretless.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.service.LocalEngine;
import dev.regretless.support.Following;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CopiesTest extends LocalEngine {
    @Test
    void copiesThatEachFitTheHeapAreRefusedOnceTheyDoNotTogether() throws IOException {
        LiveModel model = create("m");
        Following.write(model, Feed.EXAMPLES, Following.rows(0, 10_000));
        var alone = new ModelCopy("m");
        Following.sync(alone, model);
        var copies = new Copies((32 << 20) + alone.status().memoryBytes() * 5 / 2);
        List<ModelCopy> three = Stream.of("a", "b", "c")
                .map(name -> new ModelCopy(name, copies))
                .toList();
        Following.sync(three.get(0), model);
        Following.sync(three.get(1), model);

        assertThatThrownBy(() -> Following.sync(three.get(2), model)).hasMessageContaining("other models take");
        Following.write(model, Feed.EXAMPLES, Following.rows(10_000, 10_000));
        assertThatThrownBy(() -> Following.sync(three.get(0), model)).hasMessageContaining("larger heap");

        assertThat(Following.contents(three.get(0))).isEqualTo(Following.contents(alone));
        three.get(0).delete();
        three.get(1).delete();
        Following.sync(three.get(2), model);
        assertThat(Following.contents(three.get(2))).isEqualTo(Following.contents(model));
    }
}
