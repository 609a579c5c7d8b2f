package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Options;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import org.jspecify.annotations.Nullable;

/**
 * An RFC 9457 problem document.
 *
 * @param instance the request's path as it was sent, which need not be a valid URI
 * @param row the row of the input that is at fault, counted from 1; left out if there is none
 * @param field the field of the input that is at fault; left out if there is none
 * @param reason a word for a refusal that a program is to act on; left out for any other
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ProblemView(
        String type,
        @Nullable String title,
        int status,
        String detail,
        String instance,
        @Nullable Long row,
        @Nullable String field,
        @Nullable String reason) {
    /** Describes a problem, with the row and field if invalid input was its cause. */
    public static ProblemView of(
            @Nullable String title, int status, String detail, String path, @Nullable Throwable cause) {
        InvalidInputException input = cause instanceof InvalidInputException invalid ? invalid : null;
        String field = input == null ? null : input.field();
        return new ProblemView(
                "about:blank",
                title,
                status,
                detail,
                path,
                input == null || input.row() == 0 ? null : input.row(),
                field == null ? null : UserText.printable(field),
                cause instanceof Refusal refusal && refusal.reason() == Reason.UNKNOWN_CATALOG
                        ? Options.spelling(refusal.reason())
                        : null);
    }
}
