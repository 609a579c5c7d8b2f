package dev.regretless.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.format.json.Json;
import dev.regretless.format.text.UnreadableInputException;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.service.view.OpenInference;
import dev.regretless.service.view.ProblemView;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/**
 * Answers a failed request with an RFC 9457 problem document, or under {@code /v2} with the Open Inference Protocol's
 * error. Every failure is first described as an {@link ErrorResponse}, which Spring's own exceptions already are.
 */
@RestControllerAdvice
public class Problems {
    private static final System.Logger LOG = System.getLogger(Problems.class.getName());

    /** Answers for an exception from a controller or a filter. */
    @ExceptionHandler
    public void handle(Throwable failure, HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (response.isCommitted()) {
            if (failure instanceof Refusal refusal && refusal.reason() == Reason.INPUT_TIMEOUT) {
                // The container has seen the body break off, and will call the error page.
                return;
            }
            // Breaking the connection is the only way left to say that the answer is incomplete.
            throw new IOException("the answer was cut short", failure);
        }
        Throwable cause = failure instanceof UnreadableInputException unreadable ? unreadable.fault() : failure;
        ErrorResponse error = describe(cause);
        error.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
        send(error.getBody(), cause, request, response);
    }

    /** Answers with a status that the servlet container has chosen. */
    public void handle(HttpStatus status, HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!response.isCommitted()) {
            String detail = status == HttpStatus.REQUEST_TIMEOUT ? Spool.CUT_SHORT : status.getReasonPhrase();
            send(ProblemDetail.forStatusAndDetail(status, detail), null, request, response);
        }
    }

    private static ErrorResponse describe(Throwable failure) {
        if (failure instanceof InvalidInputException invalid) {
            return error(failure, invalid.reason(), invalid.getMessage());
        } else if (failure instanceof Refusal refusal) {
            return error(failure, refusal.reason(), String.valueOf(refusal.getMessage()));
        } else if (failure instanceof ErrorResponse spring) {
            return spring.getStatusCode().isSameCodeAs(HttpStatus.NOT_FOUND)
                    ? error(failure, Reason.NOT_FOUND, "there is no such route; /v3/api-docs lists them")
                    : spring;
        } else if (failure instanceof IOException) {
            return error(failure, Reason.UNAVAILABLE, "storage failed: " + failure.getMessage());
        }
        LOG.log(System.Logger.Level.ERROR, "A request failed", failure);
        return failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError
                ? error(failure, Reason.UNAVAILABLE, "the heap is full")
                : error(failure, Reason.INTERNAL_ERROR, "the service has a fault; its log has the details");
    }

    private static ErrorResponse error(Throwable failure, Reason reason, String detail) {
        return ErrorResponse.create(failure, HttpStatusCode.valueOf(reason.status()), detail);
    }

    /**
     * Writes the answer itself, since filters have no message converters and an {@code Accept} header must not change
     * an error. Spring's own JSON for a {@link ProblemDetail} would also leave out {@code type} and reorder the
     * members.
     */
    private static void send(
            ProblemDetail problem, @Nullable Throwable cause, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        switch (Reason.ofStatus(problem.getStatus())) {
            case BUSY, UNAVAILABLE -> response.setHeader(HttpHeaders.RETRY_AFTER, "1");
            case UNAUTHENTICATED -> response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            default -> {}
        }
        boolean inference = request.getServletPath().startsWith("/v2");
        String detail = String.valueOf(problem.getDetail());
        Object document = inference
                ? new OpenInference.Failure(detail)
                : ProblemView.of(problem.getTitle(), problem.getStatus(), detail, request.getRequestURI(), cause);
        response.resetBuffer();
        response.setStatus(problem.getStatus());
        response.setContentType(
                inference ? MediaType.APPLICATION_JSON_VALUE : MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        byte[] json = Json.write(document).getBytes(UTF_8);
        response.setContentLength(json.length);
        response.getOutputStream().write(json);
    }
}
