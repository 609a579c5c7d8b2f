package dev.regretless.learn.auto;

/** The constants of {@link Auto} that {@code scripts/constants} searches, with their symbols in docs/auto.md. */
public enum Constant {
    /** α: the learning rate of gradient descent. */
    GRADIENT_RATE(0.4),
    /** β: what is added to the root of its sum of squares. */
    GRADIENT_DAMPING(0.14),
    /** σₙ²: the prior variance of the narrow filter. */
    NARROW_VARIANCE(0.22),
    /** μ: the factor on that for a number's magnitude. */
    MAGNITUDE_VARIANCE(1.8),
    /** σᵥ²: the prior variance of the wide filter. */
    WIDE_VARIANCE(0.8),
    /** δₙ: the variance that a unit of information adds to a narrow weight. */
    NARROW_DRIFT(1e-6),
    /** δᵥ: the same for a wide weight. */
    WIDE_DRIFT(6e-4),
    /** ρ: the learning rate of each field's prior. */
    PRIOR_RATE(0.75),
    /** a₀: the strength of the prior on a category's counts. */
    PRIOR_COUNT(1.25),
    /** φ: the share of a feature's counts that a unit of information discounts. */
    COUNT_FADING(4e-5),
    /** φ₀: the same for the overall counts, for a quarter of a unit. */
    BASE_RATE_FADING(0.0001),
    /** n₀: what is added to a category's sightings for its level. */
    LEVEL_START(0.4),
    /** n₁: the sightings beyond which its level stays the same. */
    LEVEL_CAP(5000),
    /** φₗ: the share of a new level in its field's mean. */
    LEVEL_FADING(0.01),
    /** u₀: the share of a field's evidence from categories as rare as one, at which its level counts half. */
    LEVEL_SUPPORT(0.1),
    /** Mᵣ: the memory of that share, in information. */
    RARITY_MEMORY(200),
    /** w₁: the blend's first weight for gradient descent. */
    GRADIENT_WEIGHT(0.05),
    /** w₂: the same for the narrow filter. */
    NARROW_WEIGHT(0.5),
    /** w₃: the same for the wide filter. */
    WIDE_WEIGHT(0.025),
    /** s₁: the prior variance of the blend's weight for gradient descent. */
    GRADIENT_TRUST(0.2),
    /** s₂: the same for the narrow filter. */
    NARROW_TRUST(0.8),
    /** s₃: the same for the wide filter. */
    WIDE_TRUST(0.4),
    /** s₄: the same for the narrow filter before moderation. */
    UNMODERATED_TRUST(0.1),
    /** s₅: the same for a field's log-odds. */
    LOG_ODDS_TRUST(0.035),
    /** s₆: the same for a field's share of the wide filter. */
    SHARE_TRUST(0.022),
    /** s₇: the same for a field's level. */
    LEVEL_TRUST(0.0025),
    /** s₈: the same for a field's presence. */
    PRESENCE_TRUST(0.005),
    /** δ: the share of its prior variance that a unit of information gives back to a blend weight. */
    BLEND_DRIFT(5e-5),

    /** d: how much a blend step is shortened for the logit's variance. */
    BLEND_DAMPING(1),
    /** M: the memory of each feature's drift test, in information. */
    FEATURE_MEMORY(16),
    /** k: the standard deviations at which it finds a change. */
    FEATURE_DEVIATIONS(3.9),
    /** j: the variance that is then added, for each squared unit of the change. */
    FEATURE_JUMP(1),
    /** M₀: the memory of the whole stream's drift test. */
    STREAM_MEMORY(60),
    /** k₀: the standard deviations at which it finds a change. */
    STREAM_DEVIATIONS(3.8),
    /** j₀: the variance that is then added to each feature's weights. */
    STREAM_JUMP(1.4),
    /** r₀: the share of their prior variance that the blend's weights then get back. */
    BLEND_RESET(0.3),
    /** σₖ²: the prior variance of the last stage's correction at each knot. */
    KNOT_VARIANCE(0.1),
    /** Mₖ: the memory of a knot, in information. */
    KNOT_MEMORY(500),
    /** σᵤ²: the prior variance of each entry of a vector. */
    FACTOR_VARIANCE(0.55),
    /** ε: the size of a vector's first entries, in prior standard deviations. */
    FACTOR_START(0.12),
    /** η: the factor on the information that a vector gains. */
    FACTOR_INFORMATION(1.7),
    /** η₀: the information that it gains even when the other vectors are 0. */
    FACTOR_FLOOR(0.005),
    /** n₂: the sightings from which a feature has factors. */
    FACTOR_SIGHTINGS(2),
    /** σₗ²: the prior variance of the sum of a row's own linear weights. */
    FACTOR_LINEAR_VARIANCE(2.5),
    /** αₛ: the learning rate of a field's scale. */
    SCALE_RATE(0.1),
    /** βₛ: where its sum of squares starts. */
    SCALE_DAMPING(1),
    /** c₀: the least scale that a vector learns with. */
    LEAST_SCALE(0.1),
    /** c₁: the first scale of a number's magnitude. Other fields start at 1. */
    MAGNITUDE_SCALE(0.2),
    /** s₉: the prior variance of the weights of the factors' blend. */
    FACTOR_TRUST(0.1);

    private final double released;

    Constant(double released) {
        this.released = released;
    }

    public double released() {
        return released;
    }

    /** Whether it belongs to the factorisation machine, and not to the linear model. */
    public boolean isOfFactors() {
        return compareTo(FACTOR_VARIANCE) >= 0;
    }
}
