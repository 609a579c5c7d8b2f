package dev.regretless.server.controller;

import dev.regretless.follow.Cursor;
import dev.regretless.follow.ServedModel;
import dev.regretless.follow.ServedModels;
import dev.regretless.follow.WeightsFeed;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.server.http.Limits;
import dev.regretless.server.http.Problems;
import dev.regretless.threads.CooperativeYield;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * The route that followers poll. An answer may wait for a delta, or for a slow follower. So each has a thread of its
 * own, and holds none of those that predictions and writes need.
 */
@RestController
@RequestMapping("/v1/models/{model}")
class WeightsController implements AutoCloseable {
    private final ServedModels models;
    private final Problems problems;
    private final int limit;
    private final Semaphore free;
    private final ExecutorService senders = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "send-weights");
        thread.setDaemon(true);
        return thread;
    });

    WeightsController(ServedModels models, Problems problems, Limits limits) {
        this.models = models;
        this.problems = problems;
        this.limit = limits.followers();
        this.free = new Semaphore(limit);
    }

    @GetMapping("/weights")
    void weights(
            @PathVariable String model,
            @RequestParam(defaultValue = "") String since,
            HttpServletRequest request,
            HttpServletResponse response) {

        Cursor cursor = since.isEmpty() ? null : Cursor.parse(since);
        ServedModel served = cursor == null ? models.find(model) : models.findToFollow(model, cursor);
        served.requireServing();
        if (!free.tryAcquire()) {
            throw new Refusal(
                    Reason.BUSY,
                    "as many followers are being answered as the limit, " + limit + "; let some follow a follower");
        }
        try {
            AsyncContext exchange = request.startAsync();
            exchange.setTimeout(0);
            senders.execute(() -> send(served.feed(), cursor, exchange));
        } catch (RuntimeException | Error e) {
            free.release();
            throw e;
        }
    }

    private void send(WeightsFeed feed, @Nullable Cursor since, AsyncContext exchange) {
        try {
            try {
                answer(feed, since, (HttpServletRequest) exchange.getRequest(), (HttpServletResponse)
                        exchange.getResponse());
            } finally {
                free.release();
                exchange.complete();
            }
        } catch (IOException | IllegalStateException gone) {
            // The follower has left, or its answer lacks an end mark. It discards that, and asks again.
        }
    }

    private void answer(
            WeightsFeed feed, @Nullable Cursor since, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        try {
            feed.answer(since, () -> {
                response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
                response.setHeader("Cache-Control", "no-store");
                return CooperativeYield.yieldingStream(response.getOutputStream());
            });
        } catch (IOException | RuntimeException | Error e) {
            problems.handle(e, request, response);
        }
    }

    @Override
    public void close() {
        senders.shutdown();
    }
}
