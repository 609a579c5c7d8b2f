package dev.regretless.format.json;

import tools.jackson.core.JsonParser;

/** Takes the members of an object that need no decoding: a string or a decimal number, in ASCII with no escapes. */
public interface PlainMembers {
    /** Takes one, as the ranges of its name and its value without quotes. The array has 16 bytes after each. */
    void take(byte[] json, int nameFrom, int nameTo, int valueFrom, int valueTo, boolean isNumber);

    /** Takes those that follow the start of an object or a member, where the parser must stand. */
    default void takeFrom(JsonParser json) {
        if (json instanceof FeatureParser parser) {
            parser.readPlainMembers(this);
        }
    }
}
