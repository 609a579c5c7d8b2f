package dev.regretless.server.http;

import dev.regretless.error.Reason;
import dev.regretless.error.Refusal;
import org.apache.catalina.connector.Connector;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.stereotype.Component;

/**
 * Sheds load by the number of requests that the server has taken and not finished. Those that are queued for a thread
 * count too, which no count inside a handler could see. Writes go first, so that predictions keep the processor.
 */
@Component
final class Backlog implements TomcatConnectorCustomizer {
    private final int limit;
    private volatile @Nullable Connector connector;

    Backlog(Limits limits) {
        this.limit = limits.backlog();
    }

    /** The first connector is the service's own. A port for health and metrics comes later. */
    @Override
    public void customize(Connector made) {
        if (connector == null) {
            connector = made;
        }
    }

    void admit(boolean write) {
        Connector own = connector;
        if (own != null
                && own.getProtocolHandler().getExecutor() instanceof ThreadPoolExecutor threads
                && threads.getSubmittedCount() > (write ? limit / 2 : limit)) {
            throw new Refusal(
                    Reason.BUSY,
                    "the backlog of requests is past the limit, " + (write ? limit / 2 + " for writes" : limit));
        }
    }
}
