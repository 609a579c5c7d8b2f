package dev.regretless.feature;

/** A feature as the caller wrote it. The value is empty for a field that is one number. */
public record FeatureName(String field, String value) {
    public FeatureName crossedWith(FeatureName other) {
        return new FeatureName(field + " x " + other.field, value + " x " + other.value);
    }
}
