package dev.regretless.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.input.UserText;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * One file of rows.
 *
 * @param name as it is shown, which is "standard input" for {@code -}
 * @param path null for standard input
 * @param partition the columns that folders such as {@code day=2026-01-31} give it
 */
public record InputFile(String name, @Nullable Path path, Map<String, String> partition) {
    private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

    /**
     * Returns the files that some arguments name. A folder stands for its parts in the order of their names and
     * numbers, without those that start with a dot or an underscore, as Spark's markers do.
     */
    public static List<InputFile> all(List<String> arguments) throws IOException {
        var files = new ArrayList<InputFile>();
        for (String argument : arguments) {
            Path path = Path.of(argument);
            if (argument.equals("-")) {
                files.add(new InputFile("standard input", null, Map.of()));
            } else if (Files.isDirectory(path)) {
                files.addAll(partsOf(path));
            } else {
                files.add(new InputFile(argument, path, Map.of()));
            }
        }
        return files;
    }

    private static List<InputFile> partsOf(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(part -> Files.isRegularFile(part) && part.toFile().length() > 0)
                    .map(folder::relativize)
                    .filter(part -> names(part)
                            .noneMatch(name -> name.startsWith(".") || (name.startsWith("_") && !name.contains("="))))
                    .sorted(Comparator.comparing(part -> DIGITS.matcher(part.toString())
                            .replaceAll(number -> "0".repeat(18 - number.group().length()) + number.group())))
                    .map(part -> new InputFile(folder.resolve(part).toString(), folder.resolve(part), partition(part)))
                    .toList();
        }
    }

    private static Map<String, String> partition(Path part) {
        var columns = new LinkedHashMap<String, String>();
        names(part)
                .limit(part.getNameCount() - 1L)
                .map(folder -> folder.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> {
                    // Only percent escapes are used in such names.
                    String value = URLDecoder.decode(
                            pair[1].replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
                    columns.put(pair[0], value.equals(NO_VALUE) ? "" : value);
                });
        return columns;
    }

    private static Stream<String> names(Path path) {
        return IntStream.range(0, path.getNameCount())
                .mapToObj(at -> path.getName(at).toString());
    }

    /** Whether it can be read more than once, and from any place. */
    boolean isRegular() {
        return path != null && Files.isRegularFile(path);
    }

    /** It uses a {@link FileInputStream} because, unlike a channel's stream, that can be buffered when it is a pipe. */
    InputStream open() throws IOException {
        return path == null ? System.in : new FileInputStream(path.toFile());
    }

    /** Like {@link #open}, with a progress bar on a terminal. */
    @SuppressWarnings("SystemConsoleNull") // On JDK 22 to 24 the bar may go to a redirected standard error too.
    InputStream openShowingProgress() throws IOException {
        if (System.console() == null || path == null || !isRegular()) {
            return open();
        }
        return ProgressBar.wrap(
                open(),
                new ProgressBarBuilder()
                        .setTaskName(UserText.printable(String.valueOf(path.getFileName())))
                        .setInitialMax(Files.size(path))
                        .setUnit(" KiB", 1024)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(200)
                        .clearDisplayOnFinish());
    }
}
