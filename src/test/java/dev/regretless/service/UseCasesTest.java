package dev.regretless.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.feature.InputLimits;
import dev.regretless.format.request.RequestLimits;
import dev.regretless.format.row.Format;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.model.Receipt;
import dev.regretless.support.Following;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Calls the use cases as a source other than HTTP would. */
class UseCasesTest extends LocalEngine implements ServiceMeters {
    private static final ServiceLimits LIMITS =
            new ServiceLimits(InputLimits.DEFAULT, new RequestLimits(3, 3, 100), 1 << 25, 1 << 20, 1);
    private static final RowOptions CSV = RowOptions.of(new RowFormat.Lines(Format.CSV));
    private static final RowOptions JSON = RowOptions.of(RowFormat.JSON);

    private final Map<String, Integer> predicted = new HashMap<>();
    private final WriteService writes = new WriteService(LIMITS);
    private final PredictionService predictions =
            new PredictionService(LIMITS, this, new Catalogs(1 << 20), Following::noChild);

    @Override
    public void predicted(String model, int probabilities) {
        predicted.merge(model, probabilities, Integer::sum);
    }

    @Override
    public void partsChanged() {}

    private static byte[] bytes(String text) {
        return Rows.json(text).getBytes(UTF_8);
    }

    @Test
    void writtenRowsChangePredictionsAndEveryScoredRowIsCounted() throws IOException {
        LiveModel model = create("m");
        WriteResult written = writes.write(model, Feed.EXAMPLES, bytes("click,a\n1,x\n0,y"), CSV, null);
        assertThat(written.receipt()).isEqualTo(new Receipt(2, 0, 2));

        var batch = (Prediction.Batch) predictions.predict(model, bytes("a,b\nx,\ny,"), CSV);
        assertThat(batch.probabilities()[0]).isGreaterThan(batch.probabilities()[1]);
        assertThat(predictions.predict(model, bytes("{'features':{'a':'x'}}"), JSON))
                .isEqualTo(new Prediction.Single(batch.probabilities()[0], List.of(), null, 2, false));
        var best = (Prediction.Candidates) predictions.predict(
                model,
                bytes("{'top':1,'candidates':[{'id':'y','features':{'a':'y'}},{'id':'x','features':{'a':'x'}}]}"),
                JSON);
        assertThat(best.ids()).containsExactly("x");
        assertThat(predicted).isEqualTo(Map.of("m", 2 + 1 + 2));
    }

    @Test
    void aWritePastALimitChangesNothingAndFreesItsPlace() throws IOException {
        LiveModel model = create("m");
        assertThatThrownBy(() -> writes.write(model, Feed.EXAMPLES, bytes("click,a" + "\n1,x".repeat(4)), CSV, null))
                .isInstanceOfSatisfying(
                        InvalidInputException.class, e -> assertThat(e.reason()).isEqualTo(Reason.TOO_LARGE));
        assertThatThrownBy(() -> writes.write(model, Feed.CLICKS, bytes("id\n1"), CSV, null))
                .isInstanceOfSatisfying(
                        Refusal.class, e -> assertThat(e.reason()).isEqualTo(Reason.UNSUPPORTED_FORMAT));
        assertThat(writes.write(model, Feed.EXAMPLES, bytes("click,a\n1,x"), CSV, null)
                        .receipt())
                .isEqualTo(new Receipt(1, 0, 1));
    }

    @Test
    void aChallengerWithOtherKindsDoesNotMakeARecordTooLarge() throws IOException {
        LiveModel model = create("wide");
        var writes = new WriteService(
                new ServiceLimits(InputLimits.DEFAULT, new RequestLimits(100, 3, 1000), 1 << 20, 3000, 1));
        byte[] rows = ("click,a,b,c\n" + "1,x,y,z\n".repeat(70)).getBytes(UTF_8);
        model.steering().addChallenger("c", Map.of("fields", Map.of("a", "category")), features -> {});
        assertThat(writes.write(model, Feed.EXAMPLES, rows, RowOptions.of(RowFormat.DETECTED), null)
                        .receipt()
                        .accepted())
                .isEqualTo(70);
    }
}
