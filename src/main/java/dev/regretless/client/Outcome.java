package dev.regretless.client;

import dev.regretless.predict.Outcomes;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/**
 * What a model of conversions expects of a row.
 *
 * @param probability that of a conversion, given a click
 * @param meanValue that of a conversion, or none if the model has learned no value
 * @param warm whether that model has learned enough for the probability to be bid on
 */
public record Outcome(double probability, OptionalDouble meanValue, boolean warm) {
    static Map<String, Outcome> byModel(List<Outcomes.Forecast> forecasts) {
        return forecasts.isEmpty()
                ? Map.of()
                : forecasts.stream().collect(Collectors.toUnmodifiableMap(Outcomes.Forecast::model, Outcome::of));
    }

    private static Outcome of(Outcomes.Forecast forecast) {
        double value = forecast.meanValue();
        return new Outcome(
                forecast.probability(),
                Double.isNaN(value) ? OptionalDouble.empty() : OptionalDouble.of(value),
                forecast.warm());
    }
}
