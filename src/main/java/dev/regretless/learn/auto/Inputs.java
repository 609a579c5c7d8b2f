package dev.regretless.learn.auto;

import java.util.Arrays;
import java.util.List;

/**
 * The order and the priors of the inputs of the linear model's {@link Blend}: four logits, then four for each field.
 */
final class Inputs {
    static final int GRADIENT = 0;
    static final int NARROW = 1;
    static final int WIDE = 2;

    /** The narrow filter's logit before it is shrunk for its uncertainty. */
    static final int UNMODERATED = 3;

    /** These four are positions within a field's group. */
    static final int LOG_ODDS = 0;

    static final int WIDE_SHARE = 1;
    static final int LEVEL = 2;
    static final int PRESENCE = 3;
    static final int GROUP = 4;

    private static final int MAX_BATCH = 128;
    private static final List<Constant> WEIGHTS =
            List.of(Constant.GRADIENT_WEIGHT, Constant.NARROW_WEIGHT, Constant.WIDE_WEIGHT);
    private static final List<Constant> LOGIT_VARIANCES =
            List.of(Constant.GRADIENT_TRUST, Constant.NARROW_TRUST, Constant.WIDE_TRUST, Constant.UNMODERATED_TRUST);
    private static final List<Constant> FIELD_VARIANCES =
            List.of(Constant.LOG_ODDS_TRUST, Constant.SHARE_TRUST, Constant.LEVEL_TRUST, Constant.PRESENCE_TRUST);

    private Inputs() {}

    /** Returns the index of a field's first input, which is also the number of inputs with that many fields. */
    static int start(int coordinate) {
        return GROUP * (coordinate + 1);
    }

    static Blend newBlend(Constants constants) {
        double[] variances = new double[start(FieldIndex.MAX_FIELDS)];
        Arrays.setAll(variances, i -> constants.of((i < GROUP ? LOGIT_VARIANCES : FIELD_VARIANCES).get(i % GROUP)));
        return new Blend(constants, WEIGHTS.stream().mapToDouble(constants::of).toArray(), variances, MAX_BATCH);
    }
}
