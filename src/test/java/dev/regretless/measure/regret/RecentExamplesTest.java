package dev.regretless.measure.regret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Features;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentExamplesTest {
    /** Rows of each kind: keys or coordinates, ones or other values, empty, and longer than a chunk. */
    private static Features row(int number) {
        var x = new Features();
        int size = number % 1000 == 999 ? 9000 : number % 40;
        IntStream.range(0, size).forEach(i -> x.add(number % 2 == 0 ? i : number + i, 0, number % 3 == 0 ? 1 : i));
        x.setOffset(number);
        return x;
    }

    private static void add(RecentExamples window, int from, int to) {
        IntStream.range(from, to)
                .forEach(number -> window.add(row(number), number % 5 == 0, number + 1, number + 2, 1));
    }

    private static void check(List<RowChunk.Row> rows, int from, int to) {
        assertThat(rows).hasSize(to - from);
        for (int number = from; number < to; number++) {
            RowChunk.Row kept = rows.get(number - from);
            Features x = row(number);
            assertThat(kept.size()).isEqualTo(x.size());
            assertThat(IntStream.range(0, x.size()))
                    .allMatch(i -> kept.key(i) == x.key(i) && kept.value(i) == x.value(i));
            assertThat(kept.click()).isEqualTo(number % 5 == 0);
            assertThat(new double[] {kept.offset(), kept.weight(), kept.loss()})
                    .containsExactly(number, number + 1, number + 2);
        }
    }

    @Test
    void aViewKeepsItsRowsWhileTheWindowMovesOnAndReusesItsMemory() {
        var window = new RecentExamples(700);
        add(window, 0, 5300);
        Supplier<List<RowChunk.Row>> early = window.view();
        add(window, 5300, 12_000);
        check(early.get(), 4600, 5300);
        check(window.view().get(), 11_300, 12_000);
    }

    @Test
    void rowsThatHaveLeftDoNotComeBackWhenTheWindowGrows() {
        var window = new RecentExamples(0);
        add(window, 0, 10);
        assertThat(window.isEmpty()).isTrue();
        window.limit(3);
        add(window, 10, 20);
        window.limit(100);
        add(window, 20, 21);
        check(window.view().get(), 17, 21);
    }
}
