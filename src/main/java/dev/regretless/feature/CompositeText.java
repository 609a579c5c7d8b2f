package dev.regretless.feature;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Takes apart the text of the {@linkplain FieldKind#isComposite composite} kinds. */
final class CompositeText {
    private static final Pattern VECTOR_SEPARATOR = Pattern.compile("\\s*[|,;]\\s*|\\s+");

    /** JSON, Python and Spark print lists in the first, PostgreSQL in the second, and Python tuples in the third. */
    private static final List<String> BRACKETS = List.of("[]", "{}", "()");

    private static final Pattern COMMA = Pattern.compile(",");
    private static final Pattern SPACED_NUMBERS = Pattern.compile("[-+\\d.eE\\s]+");
    private static final List<String> NO_ELEMENT = List.of("null", "None");
    private static final JsonFactory QUOTED =
            JsonFactory.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

    private final Pattern listSeparator;

    CompositeText(String listSeparators) {
        listSeparator = Pattern.compile(listSeparators
                .codePoints()
                .mapToObj(character -> Pattern.quote(Character.toString(character)))
                .collect(Collectors.joining("", "[", "]")));
    }

    /** Returns the parts of a text that has no spaces at its ends. An absent one is empty, and keeps its position. */
    List<String> parts(Field field, String text, EventTimes times) {
        if (field.kind() == FieldKind.TIME) {
            OffsetDateTime time =
                    Instant.ofEpochMilli(times.read(field.name(), text)).atOffset(ZoneOffset.UTC);
            return List.of(
                    "hour " + time.getHour(), time.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH));
        }
        Pattern separator = field.kind() == FieldKind.VECTOR ? VECTOR_SEPARATOR : listSeparator;
        if (text.length() < 2 || !BRACKETS.contains("" + text.charAt(0) + text.charAt(text.length() - 1))) {
            return List.of(separator.split(text));
        }
        String inner = text.substring(1, text.length() - 1).strip();
        // NumPy puts only spaces between numbers.
        separator = SPACED_NUMBERS.matcher(inner).matches() ? VECTOR_SEPARATOR : separator;
        separator = separator.matcher(inner).find() ? separator : COMMA;
        List<String> quoted = inner.indexOf('"') < 0 && inner.indexOf('\'') < 0 ? null : quoted(inner);
        return quoted != null
                ? quoted
                : Stream.of(separator.split(inner)).map(CompositeText::unquoted).toList();
    }

    /** Returns the elements, or null if they are not those of a JSON or Python list of plain values. */
    private static @Nullable List<String> quoted(String inner) {
        // NumPy puts no commas between elements.
        String list = "[" + inner.replaceAll("'\\s+'", "','") + "]";
        try (JsonParser json = QUOTED.createParser(ObjectReadContext.empty(), list)) {
            var elements = new ArrayList<String>();
            json.nextToken();
            while (json.nextToken().isScalarValue()) {
                elements.add(json.currentToken() == JsonToken.VALUE_NULL ? "" : json.getString());
            }
            return json.nextToken() == null ? elements : null;
        } catch (JacksonException notJson) {
            return null;
        }
    }

    private static String unquoted(String part) {
        String text = part.strip();
        boolean quoted = text.length() > 1 && "\"'".indexOf(text.charAt(0)) >= 0 && text.endsWith(text.substring(0, 1));
        return quoted ? text.substring(1, text.length() - 1) : NO_ELEMENT.contains(text) ? "" : text;
    }
}
