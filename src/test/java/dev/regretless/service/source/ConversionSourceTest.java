package dev.regretless.service.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.regretless.feature.Features;
import dev.regretless.feature.Feed;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A child that reads its conversions from a topic, while three pods hand it its parent's clicks. */
class ConversionSourceTest extends ReadingEngine {
    private static final int ROWS = 3000;

    @Test
    void eachRowComesOnceAcrossPodsAndARestart() throws IOException {
        topics.create("sold");
        engine.create("ads", Rows.document("{'memory':'1MiB','clickWindow':'50ms'}"));
        engine.model("ads").steering().handedOver(0);
        create("{'parent':'ads','memory':'1MiB','clickWindow':'200ms','maxClickWait':'1h','sources':["
                + "{'connection':'k','topic':'sold','feed':'conversions','from':'earliest','id':'click'}]}");
        topics.add(
                "sold",
                IntStream.range(0, ROWS / 10)
                        .mapToObj(sale -> Rows.json("{'click':%d,'time':1700000000,'value':'12.5'}", 10 * sale))
                        .toList(),
                MemoryTopics::byHash);
        startPod(partition -> true);
        untilRead(0, ROWS / 10);

        for (int from = 0; from < ROWS; from += 300) {
            List<HandOver> pods =
                    Stream.generate(() -> HandOver.start(engine)).limit(3).toList();
            clickAll(from, from + 300);
            // The last rows of each round are still with the parent when all stops.
            int earlier = from;
            until(() -> status().parent().next() >= earlier);
            pods.forEach(HandOver::close);
            restart();
        }
        startPod(partition -> true);
        try (HandOver last = HandOver.start(engine)) {
            until(() -> examples() == ROWS);
        }

        assertThat(status().tally().clickCount()).isEqualTo(ROWS / 10);
        assertThat(status().join().repeats() + status().parent().missed()).isZero();
        assertThat(model.model().predictor().meanValue(new Features())).isCloseTo(12.5, within(0.01));
        assertThat(engine.model("ads").model().clickedRows().first()).isGreaterThan(ROWS / 3);
    }

    private void clickAll(int from, int to) {
        for (Feed feed : List.of(Feed.CLICKS, Feed.IMPRESSIONS)) {
            engine.model("ads")
                    .send(Rows.event(
                            feed,
                            IntStream.range(from, to)
                                    .mapToObj(row -> Rows.json(
                                            "{'id':%d,'time':1700000000%s}",
                                            row, feed == Feed.CLICKS ? "" : ",'features':{'ad':'a'}"))
                                    .toList()));
        }
    }
}
