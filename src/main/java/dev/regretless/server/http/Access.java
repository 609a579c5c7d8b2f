package dev.regretless.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.settings.Options;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;

/**
 * Decides who may call. With no keys it guards against the one way in that loopback leaves: a web
 * page in a browser.
 */
public final class Access {
    private static final String SCHEME = "Bearer ";
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[?(::1|0:0:0:0:0:0:0:1)]?");

    private final List<Key> keys = new ArrayList<>();
    private final boolean loopbackOnly;

    /** {@code name} says which key it is without giving it away. */
    private record Key(byte[] secret, Role role, String name) {}

    public Access(Keys given, boolean required) {
        add(given.predict(), Role.PREDICT);
        add(given.update(), Role.UPDATE);
        add(given.admin(), Role.ADMIN);
        this.loopbackOnly = required;
    }

    private void add(List<String> entries, Role role) {
        List<String> secrets = Keys.split(entries);
        for (int i = 0; i < secrets.size(); i++) {
            keys.add(new Key(secrets.get(i).getBytes(UTF_8), role, Options.spelling(role) + " key " + (i + 1)));
        }
    }

    /** Returns what to call the caller in a log. */
    String admit(HttpServletRequest request, Role needed) {
        if (keys.isEmpty()) {
            requireOwnPage(request);
        }
        if (keys.isEmpty() || needed == Role.ANYONE) {
            return "no key";
        }
        String header = request.getHeader("Authorization");
        Key found = null;
        if (header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            byte[] presented = header.substring(SCHEME.length()).strip().getBytes(UTF_8);
            // The time depends on the presented key's length alone, and every key is tried.
            for (Key key : keys) {
                found = MessageDigest.isEqual(presented, key.secret) ? key : found;
            }
        }
        if (found == null) {
            throw new HttpFault(HttpStatus.UNAUTHORIZED, "send a valid key as 'Authorization: Bearer KEY'");
        }
        if (found.role.compareTo(needed) < 0) {
            throw new HttpFault(HttpStatus.FORBIDDEN, "this needs a key with the role " + Options.spelling(needed));
        }
        return found.name;
    }

    private void requireOwnPage(HttpServletRequest request) {
        if (loopbackOnly && !LOOPBACK.matcher(request.getServerName()).matches()) {
            throw new HttpFault(HttpStatus.FORBIDDEN, "with no keys set, the Host header must name loopback");
        }
        String origin = request.getHeader("Origin");
        if (origin != null && !origin.endsWith("://" + request.getHeader("Host"))) {
            throw new HttpFault(HttpStatus.FORBIDDEN, "with no keys set, requests from another Origin are refused");
        }
    }
}
