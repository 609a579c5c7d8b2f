package dev.regretless.input;

import java.util.regex.Pattern;

/** The rule for the names of models and challengers. It makes them safe as paths, topics, labels and log text. */
public final class Names {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,64}");

    private Names() {}

    public static boolean isValid(String name) {
        return NAME.matcher(name).matches();
    }

    public static String checked(String name) {
        if (!isValid(name)) {
            throw new InvalidInputException("name", UserText.quote(name) + " must be 1 to 64 of a-z, 0-9, _ and -");
        }
        return name;
    }
}
