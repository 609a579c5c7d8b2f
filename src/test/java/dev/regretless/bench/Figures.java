package dev.regretless.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Collects each figure over the rounds, and prints its median and range. */
final class Figures {
    private final Map<String, List<Double>> byName = new LinkedHashMap<>();

    double add(String name, double value) {
        byName.computeIfAbsent(name, first -> new ArrayList<>()).add(value);
        System.err.println(name + ": " + show(value));
        return value;
    }

    void print() {
        System.out.println("| Figure | Median | Range |\n|---|---:|---:|");
        byName.forEach((name, values) -> {
            Collections.sort(values);
            System.out.println("| " + name + " | " + show(values.get(values.size() / 2)) + " | " + show(values.get(0))
                    + " to " + show(values.get(values.size() - 1)) + " |");
        });
    }

    private static String show(double value) {
        return String.format(Locale.ROOT, value >= 100 ? "%,.0f" : "%.2f", value);
    }
}
