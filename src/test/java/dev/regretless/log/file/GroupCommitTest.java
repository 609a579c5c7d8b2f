package dev.regretless.log.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class GroupCommitTest {
    private final Semaphore syncs = new Semaphore(0);
    private final BlockingQueue<Integer> groups = new LinkedBlockingQueue<>();
    private final GroupCommit commit = new GroupCommit(records -> {
        groups.add(records.size());
        syncs.acquireUninterruptibly();
    });

    private Thread waitingCaller() throws InterruptedException {
        var caller = new Thread(() -> commit.append(new byte[1]).join());
        caller.setDaemon(true);
        caller.start();
        while (caller.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        return caller;
    }

    @Test
    @Timeout(60)
    void recordsThatComeDuringASyncShareTheNextAndWaitForNoLaterOne() throws InterruptedException {
        List<Thread> callers = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            callers.add(waitingCaller());
        }
        assertThat(groups.take()).isEqualTo(1);
        syncs.release();
        assertThat(groups.take()).isEqualTo(4);
        Thread late = waitingCaller();
        syncs.release();
        assertThat(groups.take()).isEqualTo(1);
        for (Thread caller : callers) {
            caller.join();
        }
        assertThat(late.isAlive()).isTrue();
        syncs.release();
        late.join();
    }
}
