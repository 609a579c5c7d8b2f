package dev.regretless.format.audit;

import dev.regretless.feature.Field;
import dev.regretless.feature.FieldKind;
import dev.regretless.feature.ValueListener;
import dev.regretless.format.row.RowReader;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks through a file's first values for text that was probably meant as a number, a null, a list or a vector. */
final class ValueAudit {
    private static final int MAX_WARNINGS = 50;
    private static final int MAX_CHARS = 200;
    private static final double LARGE_MEMBER = 10;
    private static final double LARGE_NUMBER = 1e4;
    private static final Pattern OTHER_SEPARATOR = Pattern.compile("^[^\\[{(].*[^\\p{L}\\p{N}_.-]");
    private static final String DECIMAL = "[-+]?\\d*\\.\\d*([eE][-+]?\\d+)?";
    private static final Pattern DOUBTFUL_TIME =
            Pattern.compile("\\d{1,8}(\\.\\d*)?|20\\d\\d(0[1-9]|1[0-2])[0-3]\\d[0-2]\\d([0-5]\\d)?");
    private static final Pattern FRACTION = Pattern.compile(DECIMAL);

    /** The first rule whose pattern matches the whole text decides. */
    private static final List<Rule> RULES = List.of(
            new Rule(
                    "[-+]?\\d{1,3}((,\\d{3}){1,5}(\\.\\d+)?|(\\h\\d{3}){1,5}([.,]\\d+)?|(\\.\\d{3}){1,5},\\d+)",
                    false, "if it is a number, save it without thousands separators"),
            new Rule(
                    "\\N{MINUS SIGN}\\d[\\d.,]*|\\(\\d[\\d.]*(,\\d{3})*(\\.\\d+)?\\)|\\d[\\d.,]*-",
                    false, "if it is a number, save it with a plain - in front"),
            new Rule(
                    "\\p{Sc}\\h?-?\\d[\\d.,]*|-?\\d[\\d.,]*\\h?[%\\p{Sc}]",
                    false, "if it is a number, save it without its currency or percent sign"),
            new Rule(
                    "NA|None|<NA>|NaT|\\\\N|#(NULL|DIV/0|VALUE|REF|NUM)!|(?i:nan|null|\\(null\\)|#?n/a)",
                    true,
                    "if it means that there is no value, add it to features.nulls"),
            new Rule(
                    "[\\[{]\\s*(-?\\d+[,\\s]+)*+" + DECIMAL + "[,\\s].*",
                    true,
                    "if it is a vector, give the field the kind vector"),
            new Rule(
                    "\\[.*]|\\{[^:]*}|[^|]+\\|.+|[\\p{L}\\d_-]+[,;][\\p{L}\\d_,;-]+",
                    true,
                    "if it is a list, give the field the kind list"));

    /** By field and reason, so that each is said once. */
    private final Map<List<String>, InvalidInputException> found = new LinkedHashMap<>();

    private final List<String> warnings = new ArrayList<>();

    /** For each list's field, a value that has spaces and was not split, or an empty text once any was split. */
    private final Map<String, String> unsplit = new LinkedHashMap<>();

    /** {@code inCategories} is whether it also applies to a field that has been declared a category. */
    private record Rule(Pattern pattern, boolean inCategories, String advice) {
        Rule(String pattern, boolean inCategories, String advice) {
            this(Pattern.compile(pattern, Pattern.DOTALL), inCategories, advice);
        }
    }

    /** Takes a value that is not null, and has no spaces at its ends. */
    void accept(Field field, String text, int position) {
        FieldKind kind = field.kind();
        if (position > 0
                && kind != FieldKind.CATEGORY
                && (kind.isLinear() || FRACTION.matcher(text).matches())) {
            String reading = kind.isLinear() ? "are summed" : "are read as categories";
            add(field, "the numbers of its list " + reading, "for a weight at each position, give it the kind vector");
        } else if (position == ValueListener.ALONE && !kind.isLinear() && !isPlain(text)) {
            String shown =
                    text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + text.charAt(text.length() - 1) : text;
            RULES.stream()
                    .filter(rule -> rule.pattern.matcher(shown).matches())
                    .findFirst()
                    .filter(rule -> rule.inCategories || kind == FieldKind.AUTO)
                    .ifPresent(rule -> add(field, UserText.quote(text) + " is read as text", rule.advice));
        }
    }

    /** Takes a number with a name, which is linear. It is a {@code member} of an object, or is in a sparse format. */
    void acceptNamed(Field field, String name, double number, boolean member) {
        double size = Math.abs(number);
        String reading = UserText.quote(name) + " is read as a linear number";
        if (member
                && field.kind() == FieldKind.AUTO
                && (size > LARGE_MEMBER || (size > 1 && size == Math.rint(size)))) {
            add(
                    field,
                    reading + ", since its object has only numbers",
                    "if its members are fields, give one of them a kind, as in "
                            + UserText.quote(field.name() + ".MEMBER") + ". If not, give the field the kind numeric");
        } else if (size > LARGE_NUMBER && field.kind() != FieldKind.SCALED) {
            add(field, reading + " of a large scale", "give the field the kind scaled, or use a larger unit");
        }
    }

    void acceptList(Field field, String text, boolean isSplit) {
        if (isSplit) {
            unsplit.put(field.name(), "");
        } else if (unsplit.size() < MAX_WARNINGS
                && OTHER_SEPARATOR.matcher(text).find()) {
            unsplit.putIfAbsent(field.name(), text);
        }
    }

    /** Takes the text of a time. Some numbers are more often a spreadsheet's day, or the digits of a date. */
    void acceptTime(Field field, String text) {
        if (DOUBTFUL_TIME.matcher(text).matches()) {
            add(
                    field,
                    UserText.quote(text) + " is read as seconds since 1970, or milliseconds",
                    "if it is a date, write it as 2026-01-31T12:00:00");
        }
    }

    /** Whether a text is digits, or letters and digits that are longer than any null. No rule matches those. */
    private static boolean isPlain(String text) {
        boolean isLong = text.length() > "None".length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c < '0' || c > '9') && !(isLong && Character.isLetter(c))) {
                return false;
            }
        }
        return true;
    }

    private void add(Field field, String reading, String advice) {
        if (found.size() < MAX_WARNINGS) {
            found.putIfAbsent(
                    List.of(field.name(), advice), new InvalidInputException(field.name(), reading + "; " + advice));
        }
    }

    /** Ends a row, in which the latest findings are. */
    void endRow(RowReader reader) {
        found.values().stream()
                .skip(warnings.size())
                .forEach(fault -> warnings.add(reader.locate(fault).getMessage()));
    }

    List<String> warnings() {
        Stream<String> lists = unsplit.entrySet().stream()
                .filter(it -> !it.getValue().isEmpty())
                .map(it -> "field " + UserText.quote(it.getKey()) + ": no value was split, not even "
                        + UserText.quote(it.getValue())
                        + "; if it has another separator, name that in features.listSeparators");
        return Stream.concat(warnings.stream(), lists).toList();
    }
}
