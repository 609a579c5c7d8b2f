package dev.regretless.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class KeyRingTest {
    @Test
    void itAgreesWithAQueueWhileItGrowsAndShrinksAndGivesItsMemoryBack() {
        var random = new SplittableRandom(1);
        var ring = new KeyRing(1, 150_000);
        var queue = new ArrayDeque<Long>();
        long emptyBytes = ring.bytes();
        long mostBytes = 0;
        for (int step = 0; step < 900_000; step++) {
            if (step < 300_000 ? random.nextInt(10) > 0 : random.nextInt(3) == 0 && step < 600_000) {
                queue.addLast(random.nextLong());
                ring.set(ring.add(queue.getLast()), 0, ~queue.getLast());
                if (queue.size() > 150_000) {
                    assertThat(ring.find(queue.removeFirst())).isEqualTo(-1);
                }
            } else if (!queue.isEmpty()) {
                long key = queue.removeFirst();
                assertThat(new long[] {ring.find(key), ring.get(ring.first(), 0)})
                        .containsExactly(ring.first(), ~key);
                ring.removeFirst();
            }
            mostBytes = Math.max(mostBytes, ring.bytes());
        }
        assertThat(queue).isEmpty();
        assertThat(mostBytes).isBetween(150_000L * (16 + 4), 150_000L * (16 + 12));
        assertThat(ring.bytes()).isEqualTo(emptyBytes);
    }
}
