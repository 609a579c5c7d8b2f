package dev.regretless.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.error.InvalidInputException;
import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import dev.regretless.error.UserText;
import dev.regretless.format.Json;
import dev.regretless.format.UnreadableInputException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Turns any failure into an RFC 9457 problem document, or under {@code /v2} into that protocol's form. */
@RestControllerAdvice
class Problems {
    private static final System.Logger LOG = System.getLogger(Problems.class.getName());

    private record Problem(HttpStatus status, String detail, Map<String, Object> more) {
        Problem(HttpStatus status, @Nullable String detail) {
            this(status, String.valueOf(detail), Map.of());
        }
    }

    @ExceptionHandler
    void send(Throwable failure, HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (response.isCommitted() && failure instanceof HttpFault) {
            // The container has seen the body break off, and will call the error page.
            return;
        } else if (response.isCommitted()) {
            // Breaking the connection is the only way left to say that the answer is not whole.
            throw new IOException("the answer was cut short", failure);
        }
        Problem problem = describe(failure, response);
        var document = new LinkedHashMap<String, Object>();
        boolean inference = request.getServletPath().startsWith("/v2");
        if (inference) {
            document.put("error", problem.detail);
        } else {
            document.put("type", "about:blank");
            document.put("title", problem.status.getReasonPhrase());
            document.put("status", problem.status.value());
            document.put("detail", problem.detail);
            document.put("instance", request.getRequestURI());
            document.putAll(problem.more);
        }
        if (problem.status == HttpStatus.TOO_MANY_REQUESTS || problem.status == HttpStatus.SERVICE_UNAVAILABLE) {
            response.setHeader(HttpHeaders.RETRY_AFTER, "1");
        } else if (problem.status == HttpStatus.UNAUTHORIZED) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        response.resetBuffer();
        response.setStatus(problem.status.value());
        response.setContentType(
                inference ? MediaType.APPLICATION_JSON_VALUE : MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.getOutputStream().write(Json.write(document).getBytes(UTF_8));
    }

    private static Problem describe(Throwable failure, HttpServletResponse response) {
        if (failure instanceof InvalidInputException invalid) {
            return describe(invalid);
        } else if (failure instanceof UnreadableInputException unreadable) {
            return describe(unreadable.fault());
        } else if (failure instanceof HttpFault fault) {
            return new Problem(fault.status(), fault.getMessage());
        } else if (failure instanceof Refusal refusal) {
            return new Problem(status(refusal.reason()), refusal.getMessage());
        } else if (failure instanceof ErrorResponse spring) {
            spring.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
            var status = HttpStatus.valueOf(spring.getStatusCode().value());
            return new Problem(
                    status,
                    status == HttpStatus.NOT_FOUND
                            ? "there is no such route; /v3/api-docs lists them"
                            : spring.getBody().getDetail());
        } else if (failure instanceof IOException) {
            return new Problem(HttpStatus.SERVICE_UNAVAILABLE, "storage failed: " + failure.getMessage());
        }
        LOG.log(System.Logger.Level.ERROR, "A request failed", failure);
        return failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError
                ? new Problem(HttpStatus.SERVICE_UNAVAILABLE, "the heap is full")
                : new Problem(HttpStatus.INTERNAL_SERVER_ERROR, "the service has a fault; its log has the details");
    }

    private static Problem describe(InvalidInputException invalid) {
        var more = new LinkedHashMap<String, Object>();
        if (invalid.row() > 0) {
            more.put("row", invalid.row());
        }
        if (invalid.field() != null) {
            more.put("field", UserText.printable(invalid.field()));
        }
        return new Problem(
                invalid.isTooLarge() ? HttpStatus.CONTENT_TOO_LARGE : HttpStatus.BAD_REQUEST,
                invalid.getMessage(),
                more);
    }

    private static HttpStatus status(Reason kind) {
        return switch (kind) {
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case CONFLICT -> HttpStatus.CONFLICT;
            case LIMIT -> HttpStatus.BAD_REQUEST;
            case BUSY -> HttpStatus.TOO_MANY_REQUESTS;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
        };
    }
}
