package dev.regretless.service.source;

import dev.regretless.engine.Engine;
import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Feed;
import dev.regretless.feature.FieldNames;
import dev.regretless.input.Refusal;
import dev.regretless.join.ClickedRows;
import dev.regretless.model.Event;
import dev.regretless.model.ModelStatus;
import dev.regretless.source.ParentPosition;
import dev.regretless.source.SourceStep;
import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Passes each parent's clicked impressions to its children. Every pod does so. A record names the child's position, so
 * each row is taken once, whichever pod sends it.
 */
public final class HandOver implements Closeable {
    private static final System.Logger LOG = System.getLogger(HandOver.class.getName());
    private static final Duration ROUND = Duration.ofMillis(100);
    private static final int STEP_BYTES = 1 << 19;

    /** A parent is told what its children have after so many rows, since each time is a record in its log. */
    private static final int ROWS_A_RECEIPT = 1000;

    /** A parent must seem childless for so many rounds, since this pod may not have heard of a new child yet. */
    private static final int CHILDLESS_ROUNDS = 100;

    private final Engine engine;
    private final Map<LiveModel, Integer> childlessRounds = new WeakHashMap<>();
    private final Thread thread = new Thread(this::run, "hand-over");
    private volatile boolean open = true;
    private String lastFailure = "";

    private HandOver(Engine engine) {
        this.engine = engine;
    }

    /** It must be closed before the engine. */
    public static HandOver start(Engine engine) {
        var handOver = new HandOver(engine);
        handOver.thread.setDaemon(true);
        handOver.thread.start();
        return handOver;
    }

    private void run() {
        while (open) {
            boolean moved = false;
            for (LiveModel model : engine.models()) {
                moved |= attempt(() -> serveChildrenOf(model));
            }
            LockSupport.parkNanos(moved ? 0 : ROUND.toNanos());
        }
    }

    /** A model may be loading or busy, or another pod may have been faster. All of that is mended by the next round. */
    private boolean attempt(BooleanSupplier step) {
        try {
            return open && step.getAsBoolean();
        } catch (Refusal triedAgain) {
            return false;
        } catch (RuntimeException | Error e) {
            if (!lastFailure.equals(e.toString())) {
                lastFailure = e.toString();
                LOG.log(System.Logger.Level.ERROR, "Could not pass clicked impressions to a child", e);
            }
            return false;
        }
    }

    /** Returns whether a child may have more to take at once. */
    private boolean serveChildrenOf(LiveModel parent) {
        ClickedRows clicked = parent.model().clickedRows();
        List<LiveModel> children = engine.models().stream()
                .filter(model -> model.entry().isChildOf(parent.name()))
                .toList();
        if (children.isEmpty()) {
            if (clicked.isOpen() && childlessRounds.merge(parent, 1, Integer::sum) >= CHILDLESS_ROUNDS) {
                parent.steering().handedOver(ClickedRows.NO_CHILDREN);
            }
            return false;
        }
        childlessRounds.remove(parent);
        boolean more = false;
        for (LiveModel child : children) {
            more |= attempt(() -> serve(parent, child));
        }
        long through =
                children.stream().mapToLong(child -> next(parent, child)).min().orElseThrow();
        if (!clicked.isOpen() || through - clicked.first() >= ROWS_A_RECEIPT) {
            parent.steering().handedOver(through);
        }
        return more;
    }

    private static long next(LiveModel parent, LiveModel child) {
        ParentPosition position = child.model().status().parent();
        return position.parent() == parent.entry().incarnation() ? position.next() : 0;
    }

    private static boolean serve(LiveModel parent, LiveModel child) {
        ModelStatus status = child.model().status();
        long incarnation = parent.entry().incarnation();
        long next = status.parent().next();
        ClickedRows.Stretch stretch =
                parent.model().clickedRows().from(status.parent().parent() == incarnation ? next : 0, STEP_BYTES);
        if (stretch.rows().count() == 0) {
            return false;
        }
        FieldNames names = parent.model().status().fieldNames();
        child.send(new Event.Rows(
                Feed.IMPRESSIONS,
                0,
                stretch.rows(),
                status.fieldNames().with(names).equals(status.fieldNames()) ? FieldNames.NONE : names,
                parent.monitor().namesMissingFrom(child.monitor()),
                new SourceStep.FromParent(incarnation, next, stretch.first())));
        return stretch.rows().byteCount() >= STEP_BYTES;
    }

    /** The thread is never interrupted, since that would close a log that it was appending to. */
    @Override
    public void close() {
        open = false;
        LockSupport.unpark(thread);
    }
}
