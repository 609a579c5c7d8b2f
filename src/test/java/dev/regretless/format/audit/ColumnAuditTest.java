package dev.regretless.format.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.Example;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** The audit is slow, so it ends early. It must not while a longer look could still find something. */
class ColumnAuditTest {
    private static final int ROWS = 2000;

    /** The column's value is a function of the row's number and of whether it is a click. */
    private static ColumnAudit audit(int oneClickIn, BiFunction<Integer, Boolean, Object> column) {
        var audit = new ColumnAudit();
        var random = new SplittableRandom(1);
        var row = new Example();
        for (int number = 0; number < ROWS; number++) {
            row.setLabel(random.nextInt(oneClickIn) == 0);
            audit.beginRow();
            audit.accept(new Field("c", 1, FieldKind.AUTO), "", "v" + column.apply(number, row.click()));
            audit.endRow(row);
        }
        return audit;
    }

    @Test
    void anOrdinaryColumnIsCleared() {
        assertThat(audit(10, (number, click) -> number % 50).isClear()).isTrue();
    }

    @Test
    void aColumnThatMayYetProveAnIdOrALeakIsNot() {
        ColumnAudit nearlyAnId = audit(10, (number, click) -> number % 5 == 0 ? 0 : number);
        ColumnAudit slowLeak = audit(10, (number, click) -> click + "" + number % 30);

        assertThat(List.of(nearlyAnId, slowLeak)).allSatisfy(audit -> {
            assertThat(audit.warnings("")).isEmpty();
            assertThat(audit.isClear()).isFalse();
        });
    }

    @Test
    void aFewClicksClearNothing() {
        assertThat(audit(200, (number, click) -> number % 50).isClear()).isFalse();
    }
}
