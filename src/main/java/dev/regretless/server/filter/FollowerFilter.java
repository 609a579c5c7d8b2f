package dev.regretless.server.filter;

import dev.regretless.follow.http.ServiceAddress;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * On a follower, refuses the routes that only the service has, and says where that is. It comes before the check of
 * keys, since the caller's key is likely to be the service's.
 */
final class FollowerFilter extends RouteFilter {

    private final ServiceAddress service;

    FollowerFilter(ServiceAddress service) {
        this.service = service;
    }

    @Override
    void filter(Route route, HttpServletRequest request, HttpServletResponse response, FilterChain rest)
            throws IOException, ServletException {
        if (!route.isOnFollowers()) {
            throw new Refusal(
                    Reason.MISDIRECTED,
                    "this is a follower, which only scores; send this request to " + service
                            + UserText.printable(request.getServletPath()));
        }
        rest.doFilter(request, response);
    }
}
