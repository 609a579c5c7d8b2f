package dev.regretless.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.FeatureHasher;
import dev.regretless.feature.Features;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.InputLimits;
import dev.regretless.feature.ValueListener;
import dev.regretless.input.InvalidInputException;
import dev.regretless.support.Parallel;
import dev.regretless.support.Rows;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PredictorTest {
    private static final InputLimits LIMITS = InputLimits.DEFAULT;

    private static Predictor untrained(String type) {
        ModelSettings settings = Rows.settings("{'learner':{'type':'%s'}}", type);
        return new Predictor(
                settings,
                settings.learner().create(settings.features().intercept(), 1 << 20),
                new Evidence(),
                null,
                new UndefinedLogits("m"));
    }

    private static double predict(Predictor predictor, String... fields) {
        try (HasherPool.Loan loan = predictor.hashers().borrow(LIMITS)) {
            var row = new Features();
            for (String field : fields) {
                loan.hasher()
                        .addValue(row, loan.hasher().field(field), ValueListener.ALONE, "1", Decimal.Syntax.STRICT);
            }
            return predictor.predict(row, loan.hasher());
        }
    }

    @Test
    void itScoresARowOnItsOwnAndRefusesOneThatItsLearnerCannotTake() {
        assertThat(predict(untrained("ftrl"), "b", "a")).isEqualTo(0.5);
        assertThatThrownBy(() -> predict(untrained("ftrl-1d"), "b", "a")).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void aHasherIsReusedOnlyWithItsOwnLimitsAndFields() {
        HasherPool pool = untrained("ftrl").hashers();
        FeatureHasher plain = borrowAndReturn(pool.borrow(LIMITS));
        FeatureHasher ignoring = borrowAndReturn(pool.borrow(LIMITS, List.of("a")));
        assertThat(ignoring.field("a").kind()).isEqualTo(FieldKind.IGNORE);
        var strict = new InputLimits(1, 1, 1, 1);
        assertThat(borrowAndReturn(pool.borrow(strict)).limits()).isEqualTo(strict);
        assertThat(pool.borrow(LIMITS).hasher()).isSameAs(plain);
        assertThat(pool.borrow(LIMITS).hasher()).isNotIn(plain, ignoring);
    }

    @Test
    void thePoolKeepsNoMoreThanItsCapacity() {
        HasherPool pool = untrained("ftrl").hashers();
        Supplier<List<FeatureHasher>> burst =
                () -> Stream.generate(() -> pool.borrow(LIMITS)).limit(2L * HasherPool.CAPACITY).toList().stream()
                        .map(PredictorTest::borrowAndReturn)
                        .toList();
        List<FeatureHasher> first = burst.get();
        assertThat(burst.get()).filteredOn(first::contains).hasSize(HasherPool.CAPACITY);
    }

    @Test
    void noHasherIsLentToTwoThreadsAtOnce() throws Exception {
        HasherPool pool = untrained("ftrl").hashers();
        Set<FeatureHasher> lent = ConcurrentHashMap.newKeySet();
        Parallel.run(8, 8, thread -> {
            for (int i = 0; i < 200_000; i++) {
                try (HasherPool.Loan loan = pool.borrow(LIMITS)) {
                    assertThat(lent.add(loan.hasher())).isTrue();
                    lent.remove(loan.hasher());
                }
            }
        });
    }

    private static FeatureHasher borrowAndReturn(HasherPool.Loan loan) {
        try (loan) {
            return loan.hasher();
        }
    }
}
