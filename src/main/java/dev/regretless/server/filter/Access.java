package dev.regretless.server.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.input.Options;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides who may call. With no keys set, anyone who can reach the port may. A web page in a browser on the same
 * machine can reach a loopback port too, so requests from other origins and host names are then refused.
 */
public final class Access {
    private static final String SCHEME = "Bearer ";
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[?(::1|0:0:0:0:0:0:0:1)]?");

    private final List<Key> keys = new ArrayList<>();
    private final boolean loopbackOnly;
    private final boolean apiIsOpen;

    /** {@code name} identifies the key in logs without revealing it. */
    private record Key(byte[] secret, Role role, String name) {}

    public Access(Keys given, boolean required) {
        add(given.metrics(), Role.METRICS);
        add(given.predict(), Role.PREDICT);
        add(given.follow(), Role.FOLLOW);
        add(given.update(), Role.UPDATE);
        add(given.admin(), Role.ADMIN);
        this.loopbackOnly = required;
        this.apiIsOpen = given.isEmpty();
    }

    private void add(List<String> entries, Role role) {
        List<String> secrets = Keys.split(entries);
        for (int i = 0; i < secrets.size(); i++) {
            keys.add(new Key(secrets.get(i).getBytes(UTF_8), role, Options.spelling(role) + " key " + (i + 1)));
        }
    }

    /** Whether a key is needed for what a role may do. */
    boolean guards(Role needed) {
        return needed == Role.METRICS ? !keys.isEmpty() : needed != Role.ANYONE && !apiIsOpen;
    }

    /** Refuses a caller that lacks the role, and otherwise returns a name for the caller to use in logs. */
    String admit(HttpServletRequest request, Role needed) {
        if (!guards(needed)) {
            if (apiIsOpen) {
                requireSameOrigin(request);
            }
            return "no key";
        }
        List<Key> presented = keysOf(request);
        for (Key key : presented) {
            if (key.role.includes(needed)) {
                return key.name;
            }
        }
        throw new Refusal(Reason.FORBIDDEN, "this needs a key with the role " + Options.spelling(needed));
    }

    /** Returns the roles that a caller's key is listed under. With no keys set, any caller is an admin. */
    public List<String> rolesOf(HttpServletRequest request) {
        return (apiIsOpen ? Stream.of(Role.ADMIN) : keysOf(request).stream().map(Key::role))
                .distinct()
                .map(Options::spelling)
                .toList();
    }

    /** A key that is listed under two roles has both. */
    private List<Key> keysOf(HttpServletRequest request) {
        String header = request.getHeader("Authorization");
        var found = new ArrayList<Key>(1);
        if (header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            byte[] presented = header.substring(SCHEME.length()).strip().getBytes(UTF_8);
            // Every key is compared, each in constant time, so that the timing reveals nothing about them.
            for (Key key : keys) {
                if (MessageDigest.isEqual(presented, key.secret)) {
                    found.add(key);
                }
            }
        }
        if (found.isEmpty()) {
            throw new Refusal(Reason.UNAUTHENTICATED, "send a valid key as 'Authorization: Bearer KEY'");
        }
        return found;
    }

    private void requireSameOrigin(HttpServletRequest request) {
        if (loopbackOnly && !LOOPBACK.matcher(request.getServerName()).matches()) {
            throw new Refusal(Reason.FORBIDDEN, "with no keys set, the Host header must name loopback");
        }
        String origin = request.getHeader("Origin");
        if (origin != null && !origin.endsWith("://" + request.getHeader("Host"))) {
            throw new Refusal(Reason.FORBIDDEN, "with no keys set, requests from another Origin are refused");
        }
    }
}
