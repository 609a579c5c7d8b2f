package dev.regretless.format.json;

import dev.regretless.format.text.Bytes;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.IOContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.UTF8StreamJsonParser;
import tools.jackson.core.sym.ByteQuadsCanonicalizer;

/**
 * Jackson's parser, with a shortcut for the members that make up nearly all of a request: a name with a string or a
 * decimal number, in ASCII with no escapes. Those are read where they lie, with no token, string or copy. It stops
 * before any other member, and before any mistake, so Jackson alone decides what is valid JSON.
 */
final class FeatureParser extends UTF8StreamJsonParser {
    private static final int NONE = -1;

    /** A longer member is left to Jackson, which has limits on lengths. */
    private static final int MAX_MEMBER_BYTES = 4096;

    /** So are the last bytes of the array, since searches read two words at a time. */
    private static final int MARGIN = 3 * Long.BYTES;

    /** Makes such parsers for arrays of bytes, which must be UTF-8. */
    static final class Factory extends JsonFactory {
        private static final long serialVersionUID = 1;

        Factory(JsonFactoryBuilder builder) {
            super(builder);
        }

        @Override
        protected JsonParser _createParser(ObjectReadContext reading, IOContext io, byte[] json, int from, int length) {
            return new FeatureParser(
                    this, io, _byteSymbolCanonicalizer.makeChild(_factoryFeatures), json, from, from + length);
        }
    }

    private FeatureParser(Factory factory, IOContext io, ByteQuadsCanonicalizer names, byte[] json, int from, int to) {
        super(
                ObjectReadContext.empty(),
                io,
                factory.getStreamReadFeatures(),
                factory.getFormatReadFeatures(),
                null,
                names,
                json,
                from,
                to,
                0,
                false);
    }

    /** Gives out such members for as long as they follow. It must stand at the start of an object or after a member. */
    void readPlainMembers(PlainMembers taker) {
        boolean more = !_tokenIncomplete;
        while (more) {
            more = readPlainMember(taker);
        }
    }

    private boolean readPlainMember(PlainMembers taker) {
        byte[] json = _inputBuffer;
        int at = _inputPtr;
        int limit = Math.min(Math.min(_inputEnd, json.length - MARGIN), at + MAX_MEMBER_BYTES);
        if (at >= limit) {
            return false;
        } else if (_streamReadContext.hasCurrentIndex()) {
            if (json[at] != ',') {
                return false;
            }
            at += json[at + 1] == ' ' ? 2 : 1;
        }
        int nameEnd = json[at] == '"' ? closingQuote(json, at + 1, limit) : NONE;
        if (nameEnd == NONE || json[nameEnd + 1] != ':') {
            return false;
        }
        int value = nameEnd + 2;
        if (json[value] == ' ') {
            value++;
        }
        int quotes = json[value] == '"' ? 1 : 0;
        int valueEnd = quotes == 1 ? closingQuote(json, value + 1, limit) : numberEnd(json, value, limit);
        if (valueEnd == NONE) {
            return false;
        }
        // The parser moves on first, so that the rest of a refused row can be skipped.
        _inputPtr = valueEnd + quotes;
        _streamReadContext.expectComma();
        taker.take(json, at + 1, nameEnd, value + quotes, valueEnd, quotes == 0);
        return true;
    }

    private static int closingQuote(byte[] json, int from, int limit) {
        int at = from;
        long stops = stops(Bytes.eight(json, at));
        while (stops == 0 && at < limit) {
            at += Long.BYTES;
            stops = stops(Bytes.eight(json, at));
        }
        at += Bytes.first(stops);
        return at < limit && json[at] == '"' ? at : NONE;
    }

    /** Quotes, and what a plain string must not have. */
    private static long stops(long eight) {
        return Bytes.equal(eight, '"') | Bytes.equal(eight, '\\') | Bytes.below(eight, ' ') | (eight & Bytes.TOP_BITS);
    }

    private static int numberEnd(byte[] json, int from, int limit) {
        int whole = json[from] == '-' ? from + 1 : from;
        int at = json[whole] == '0' ? whole + 1 : digitsEnd(json, whole, limit);
        if (at != NONE && json[at] == '.') {
            at = digitsEnd(json, at + 1, limit);
        }
        return at != NONE && at < limit && (json[at] == ',' || json[at] == '}') ? at : NONE;
    }

    private static int digitsEnd(byte[] json, int from, int limit) {
        int at = from;
        while (at < limit && json[at] >= '0' && json[at] <= '9') {
            at++;
        }
        return at == from ? NONE : at;
    }
}
