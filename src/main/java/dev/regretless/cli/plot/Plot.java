package dev.regretless.cli.plot;

import dev.regretless.input.UserText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A line chart. Its lines appear in the order in which they are first given a point. */
public final class Plot {
    /** Narrow enough for a phone. The key is below the chart, and adds to its height. */
    private static final int WIDTH = 400;

    private static final int HEIGHT = 300;
    private static final int KEY_HEIGHT = 18;
    private static final int LEFT = 64;
    private static final int RIGHT = WIDTH - 28;
    private static final int TOP = 36;
    private static final int BOTTOM = HEIGHT - 50;
    private static final int MAX_DOTS = 20;

    /** Okabe and Ito's colours, which those who are colour-blind can tell apart. */
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555");

    private final String title;
    private final Axis horizontal;
    private final Axis vertical;
    private final Map<String, Line> lines = new LinkedHashMap<>();

    /** An axis's name and kind. */
    public record Axis(String name, boolean isLogarithmic) {
        public static Axis linear(String name) {
            return new Axis(name, false);
        }

        public static Axis logarithmic(String name) {
            return new Axis(name, true);
        }

        double place(double value) {
            return isLogarithmic ? Math.log10(value) : value;
        }
    }

    private record Line(boolean dashed, List<double[]> points) {}

    public Plot(String title, Axis horizontal, Axis vertical) {
        this.title = title;
        this.horizontal = horizontal;
        this.vertical = vertical;
    }

    /** Adds a point to a line. One that the axes cannot show is left out. */
    public void add(String line, double x, double y) {
        add(line, false, x, y);
    }

    /** Adds a point to a dashed line. */
    public void addGuide(String line, double x, double y) {
        add(line, true, x, y);
    }

    private void add(String line, boolean dashed, double x, double y) {
        double[] point = {horizontal.place(x), vertical.place(y)};
        if (Double.isFinite(point[0] + point[1])) {
            lines.computeIfAbsent(line, first -> new Line(dashed, new ArrayList<>()))
                    .points
                    .add(point);
        }
    }

    /** One image with the plots side by side. */
    public static String svg(List<Plot> plots) {
        var svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                        + " font-family='sans-serif' font-size='12'><title>%3$s</title><rect width='%1$d' "
                        + "height='%2$d' fill='white'/>\n",
                WIDTH * plots.size(),
                HEIGHT
                        + KEY_HEIGHT
                                * plots.stream()
                                        .mapToInt(plot -> plot.lines.size())
                                        .max()
                                        .orElse(0),
                escape(plots.get(0).title)));
        for (int i = 0; i < plots.size(); i++) {
            svg.append(format("<g transform='translate(%d 0)'>\n", i * WIDTH));
            plots.get(i).draw(svg);
            svg.append("</g>\n");
        }
        return svg.append("</svg>\n").toString();
    }

    /** Escapes text for an element's content. The result is not safe in an attribute. */
    public static String escape(String text) {
        return UserText.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }

    /** Formats a number to four significant digits, without trailing zeros after the decimal point. */
    public static String number(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(4)).stripTrailingZeros();
        return Math.abs(value) >= 1e7 || (value != 0 && Math.abs(value) < 1e-4)
                ? rounded.toString().replace("E+", "e").replace('E', 'e')
                : rounded.toPlainString();
    }

    private void draw(StringBuilder svg) {
        Scale across = scale(0, horizontal, LEFT, RIGHT);
        Scale up = scale(1, vertical, BOTTOM, TOP);
        svg.append(format("<text x='%d' y='20' font-weight='bold' font-size='14'>%s</text>\n", LEFT, escape(title)));
        svg.append(format(
                "<text x='%d' y='%d' text-anchor='middle'>%s</text>\n",
                (LEFT + RIGHT) / 2, HEIGHT - 12, escape(horizontal.name)));
        svg.append(format(
                "<text transform='translate(14 %d) rotate(-90)' text-anchor='middle'>%s</text>\n",
                (TOP + BOTTOM) / 2, escape(vertical.name)));
        across.ticks()
                .forEach((at, label) -> svg.append(format(
                        "<path d='M%1$.1f %2$dV%3$d' stroke='#ddd'/><text x='%1$.1f' y='%4$d' "
                                + "text-anchor='middle'>%5$s</text>\n",
                        at, TOP, BOTTOM, BOTTOM + 16, label)));
        up.ticks()
                .forEach((at, label) -> svg.append(format(
                        "<path d='M%2$d %1$.1fH%3$d' stroke='#ddd'/><text x='%4$d' y='%1$.1f' dy='4' "
                                + "text-anchor='end'>%5$s</text>\n",
                        at, LEFT, RIGHT, LEFT - 6, label)));
        int index = 0;
        for (Map.Entry<String, Line> entry : lines.entrySet()) {
            Line line = entry.getValue();
            String colour = COLOURS.get(index % COLOURS.size());
            int key = HEIGHT + 4 + KEY_HEIGHT * index++;
            String path = line.points.stream()
                    .map(point -> format("%.1f %.1f", across.pixel(point[0]), up.pixel(point[1])))
                    .collect(Collectors.joining("L"));
            svg.append(format(
                    "<path d='M%sM%d %dh18' fill='none' stroke='%s' stroke-width='2'%s/><text x='%d' "
                            + "y='%d'>%s</text>\n",
                    path,
                    LEFT,
                    key,
                    colour,
                    line.dashed ? " stroke-dasharray='5 3'" : "",
                    LEFT + 23,
                    key + 4,
                    escape(entry.getKey())));
            if (!line.dashed && line.points.size() <= MAX_DOTS) {
                line.points.forEach(point -> svg.append(format(
                        "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>",
                        across.pixel(point[0]), up.pixel(point[1]), colour)));
            }
        }
    }

    private Scale scale(int coordinate, Axis axis, int from, int to) {
        return Scale.over(
                lines.values().stream()
                        .flatMap(line -> line.points.stream())
                        .mapToDouble(point -> point[coordinate])
                        .summaryStatistics(),
                axis.isLogarithmic,
                from,
                to);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
