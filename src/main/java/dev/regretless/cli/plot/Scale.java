package dev.regretless.cli.plot;

import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Maps an axis onto a range of pixels. The axis runs from {@code first} to {@code last} times a round step. */
record Scale(double step, long first, long last, boolean logarithmic, int from, int to) {
    private static final int TICKS = 6;

    /** On a logarithmic axis the values are exponents. */
    static Scale over(DoubleSummaryStatistics values, boolean logarithmic, int from, int to) {
        double least = values.getCount() == 0 ? 0 : values.getMin();
        double most = values.getMax() > least ? values.getMax() : least + 1;
        double rough = (most - least) / TICKS;
        double power = Math.pow(10, Math.floor(Math.log10(rough)));
        double round = DoubleStream.of(1, 2, 5)
                .map(digit -> digit * power)
                .filter(size -> size >= rough)
                .findFirst()
                .orElse(10 * power);
        double step = logarithmic ? Math.max(1, round) : round;
        return new Scale(step, (long) Math.floor(least / step), (long) Math.ceil(most / step), logarithmic, from, to);
    }

    double pixel(double value) {
        return from + (to - from) * (value / step - (double) first) / (double) (last - first);
    }

    /** Returns the tick labels, keyed by their pixel position. */
    Map<Double, String> ticks() {
        var ticks = new LinkedHashMap<Double, String>();
        for (long tick = first; tick <= last; tick++) {
            double value = (double) tick * step;
            ticks.put(pixel(value), Plot.number(logarithmic ? Math.pow(10, value) : value));
        }
        return ticks;
    }
}
