package dev.regretless.follow.http;

import dev.regretless.input.InvalidInputException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a service is, and the key to call it with.
 *
 * @param root the URL before {@code /v1}, with no slash at its end
 */
public record ServiceAddress(String root, @Nullable String key) {
    /**
     * Checks an address that a user has given.
     *
     * @throws InvalidInputException if the URL or the key cannot be used */
    public static ServiceAddress of(URI url, @Nullable String key) {
        if (url.getHost() == null
                || !List.of("http", "https").contains(String.valueOf(url.getScheme()))
                || url.getRawUserInfo() != null
                || url.getRawQuery() != null
                || url.getRawFragment() != null) {
            throw new InvalidInputException(
                    "the service's address must be a URL such as http://localhost:8080, with no user or query");
        }
        String secret = key == null || key.isBlank() ? null : key.strip();
        if (secret != null && !secret.matches("\\p{Graph}+")) {
            throw new InvalidInputException("a key may have only ASCII's visible characters");
        }
        return new ServiceAddress(url.toString().replaceFirst("/+$", ""), secret);
    }

    URI resolve(String path) {
        return URI.create(root + path);
    }

    Map<String, String> headers() {
        return key == null ? Map.of() : Map.of("Authorization", "Bearer " + key);
    }

    /** Leaves out the key. */
    @Override
    public String toString() {
        return root;
    }
}
