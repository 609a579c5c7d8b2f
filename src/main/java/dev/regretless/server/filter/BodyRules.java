package dev.regretless.server.filter;

import dev.regretless.engine.Engine;
import dev.regretless.input.Refusal;
import dev.regretless.server.http.Limits;
import dev.regretless.server.http.Spool;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.catalina.connector.Request;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.tomcat.TomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/** Decides whose bodies are kept, how large they may be and how fast they must come. */
@Component
final class BodyRules implements WebServerFactoryCustomizer<TomcatWebServerFactory>, AutoCloseable {

    private static final Duration MAX_UPLOAD_TIME = Duration.ofHours(1);

    private final Limits limits;
    private final Access access;
    private final ObjectProvider<Engine> engine;
    private final Duration pause;
    private final Spool.Room room = new Spool.Room();
    private final Spool.Room uploadRoom = new Spool.Room();
    private final SlowSenderCheck slowSenders = new SlowSenderCheck();

    BodyRules(
            Limits limits,
            Access access,
            ObjectProvider<Engine> engine,
            @Value("${server.tomcat.connection-timeout}") Duration silence) {
        this.limits = limits;
        this.access = access;
        this.engine = engine;
        // At its own time-out Tomcat would close the connection with no answer, so this one comes a little sooner.
        this.pause = silence.toMillis() > 0 ? silence.minus(silence.dividedBy(10)) : MAX_UPLOAD_TIME;
    }

    @Override
    public void customize(TomcatWebServerFactory factory) {
        factory.addContextValves(new BodyValve(this));
    }

    /** The body of a caller who will be turned away is not kept, and no GET has a use for one. */
    Spool spoolFor(HttpServletRequest request) {
        Engine uploads = Route.of(request).isUpload() ? engine.getIfAvailable() : null;
        var spool = new Spool(
                request,
                uploads == null
                        ? limits.body().toBytes()
                        : Route.of(request).takesFile() ? limits.file().toBytes() : uploads.maxUploadBytes(),
                uploads == null ? room : uploadRoom);
        try {
            access.admit(request, Route.of(request).role());
        } catch (Refusal refusal) {
            spool.refuse(refusal);
        }
        if (Route.reads(request.getMethod())) {
            spool.close();
        }
        return spool;
    }

    /** Lets the rest of a body arrive, and returns at once. */
    void await(Request request, Spool spool, Consumer<AsyncContext> then) throws IOException {
        Duration whole = Route.of(request).isUpload() && !spool.isRefused() ? MAX_UPLOAD_TIME : limits.bodyTime();
        spool.expectWait();
        slowSenders.watch(new ArrivingBody(
                request, spool, new ArrivingBody.Pace(pause, limits.bodyRate().toBytes(), whole), then));
    }

    @Override
    public void close() {
        slowSenders.close();
    }
}
