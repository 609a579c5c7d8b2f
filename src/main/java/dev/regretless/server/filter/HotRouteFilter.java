package dev.regretless.server.filter;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/**
 * Answers some of the four hot routes: predict, update, impressions and clicks. They are not controllers, because
 * passing through Spring MVC costs more than a prediction does.
 */
abstract class HotRouteFilter extends RouteFilter {
    static void requirePost(HttpServletRequest request, HttpServletResponse response) {
        if (!request.getMethod().equals("POST")) {
            response.setHeader(HttpHeaders.ALLOW, "POST");
            throw new Refusal(Reason.METHOD_NOT_ALLOWED, "this route takes POST");
        }
    }

    static void send(byte[] json, HttpServletResponse response) throws IOException {
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(json.length);
        response.getOutputStream().write(json);
    }
}
