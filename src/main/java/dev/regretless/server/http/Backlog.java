package dev.regretless.server.http;

import dev.regretless.feature.Feed;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import org.apache.catalina.connector.Connector;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.stereotype.Component;

/**
 * Sheds load by the number of requests that the server has accepted and not finished. The number comes from Tomcat's
 * executor, so it includes requests that are waiting for a thread, which a handler could not count. Writes are shed at
 * half the limit, to leave the processors to predictions.
 */
@Component
public final class Backlog implements TomcatConnectorCustomizer {
    private final int limit;
    private volatile @Nullable Connector connector;

    Backlog(Limits limits) {
        this.limit = limits.backlog();
    }

    /** Keeps the first connector, which serves the API. A second one would be the port for health and metrics. */
    @Override
    public void customize(Connector made) {
        if (connector == null) {
            connector = made;
        }
    }

    public void admitPrediction() {
        admit(limit, "");
    }

    /** Clicks are shed last of all, since to lose them would lower every price. */
    public void admitWrite(Feed feed) {
        if (feed == Feed.CLICKS) {
            admit(limit + limit / 2, " for clicks");
        } else {
            admit(limit / 2, " for writes");
        }
    }

    private void admit(int most, String scope) {
        Connector own = connector;
        if (own != null
                && own.getProtocolHandler().getExecutor() instanceof ThreadPoolExecutor threads
                && threads.getSubmittedCount() > most) {
            throw new Refusal(Reason.BUSY, "the backlog of requests is past the limit, " + most + scope);
        }
    }
}
