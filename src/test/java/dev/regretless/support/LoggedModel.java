package dev.regretless.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.join.JoinStatus;
import dev.regretless.join.RowLog;
import dev.regretless.model.Delivery;
import dev.regretless.model.Event;
import dev.regretless.model.Model;
import dev.regretless.model.Receipt;
import dev.regretless.model.TimedEvent;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.FormatLevel;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A model with a log in memory, from which it reads its pending impressions again as it does in the service. */
public final class LoggedModel implements RowLog {
    private final TreeMap<Long, ExampleBatch> impressions = new TreeMap<>();
    private Model model;
    private long position;
    private long failEvery;
    private long reads;

    public LoggedModel(ModelSettings settings) {
        this.model = new Model(settings);
    }

    public Model model() {
        return model;
    }

    public JoinStatus join() {
        return model.status().join();
    }

    /** Applies an event, and again for as long as the log fails. */
    public Receipt apply(long time, Event event) throws IOException {
        if (event instanceof Event.Rows rows && rows.feed() == Feed.IMPRESSIONS) {
            impressions.put(position, rows.batch());
        }
        var delivery = new Delivery(position++, this, List.of(), () -> {});
        while (true) {
            try {
                Receipt receipt = model.apply(new TimedEvent(time, event), delivery);
                impressions.headMap(model.status().logFrom()).clear();
                return receipt;
            } catch (UncheckedIOException e) {
                assertThat(e.getCause()).hasMessage("the log is down");
                restart();
            }
        }
    }

    /** Makes every n-th read of the log fail. The model is then restarted from a snapshot of that moment. */
    public void failEvery(long n) {
        failEvery = n;
    }

    public void restart() throws IOException {
        byte[] stored = StateWriter.toBytes(FormatLevel.NEWEST, model::write);
        model = StateReader.read(ByteBuffer.wrap(stored), in -> Model.read(in, settings -> {}));
    }

    @Override
    public Rows next(long from) throws IOException {
        if (failEvery > 0 && ++reads % failEvery == 0) {
            throw new IOException("the log is down");
        }
        Map.Entry<Long, ExampleBatch> record = impressions.ceilingEntry(from);
        return new Rows(record.getKey(), record.getValue());
    }
}
