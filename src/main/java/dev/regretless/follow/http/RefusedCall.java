package dev.regretless.follow.http;

import dev.regretless.input.UserText;
import java.io.IOException;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** A call that a service, or a proxy before it, has answered with an error. */
public final class RefusedCall extends IOException {
    private static final long serialVersionUID = 1;
    private static final int MAX_DETAIL = 400;

    private final int status;
    private final boolean fromService;

    public RefusedCall(ServiceAddress service, int status, byte[] body) {
        this(service + " answered " + status, status, detail(body));
    }

    private RefusedCall(String answer, int status, String detail) {
        super(answer + detail);
        this.status = status;
        this.fromService = !detail.isEmpty();
    }

    public int status() {
        return status;
    }

    /** Whether the answer is a problem document, as the service's own are. */
    public boolean isFromService() {
        return fromService;
    }

    private static String detail(byte[] body) {
        try {
            return JSON.std.anyFrom(body) instanceof Map<?, ?> problem && problem.get("detail") instanceof String detail
                    ? ": " + UserText.printable(detail.substring(0, Math.min(MAX_DETAIL, detail.length())))
                    : "";
        } catch (JacksonException notFromTheService) {
            return "";
        }
    }
}
