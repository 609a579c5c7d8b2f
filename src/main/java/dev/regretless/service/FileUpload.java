package dev.regretless.service;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.regretless.engine.LiveModel;
import dev.regretless.feature.Example;
import dev.regretless.feature.Feed;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.text.ChannelInput;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.log.replica.Sent;
import dev.regretless.measure.LabelOrder;
import dev.regretless.model.Event;
import dev.regretless.model.EventRange;
import dev.regretless.model.ModelStatus;
import dev.regretless.model.Receipt;
import dev.regretless.threads.CooperativeYield;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Learns one file of any size. All of it is checked before any of it is learned. It then goes to the log in parts,
 * whose idempotency keys follow from its bytes, its options and the model's kinds of fields. So a retry learns no row
 * twice, and an undo can tell its rows from any that came meanwhile.
 */
public final class FileUpload {
    private static final int AUDITED_ROWS = 20_000;
    private static final int FIRST_ROWS = 5;
    private static final int ROWS_A_REPORT = 20_000;
    private static final int TRIES = 120;
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final LiveModel model;
    private final ServiceLimits limits;
    private final RowOptions options;
    private final Listener listener;
    private final String digest;
    private final long upload;
    private final List<FileReport.Row> firstRows = new ArrayList<>();
    private List<String> errors = List.of();
    private List<String> warnings = List.of();
    private long afterVersion;
    private long rows;
    private long unlabelled;
    private long skipped;
    private long accepted;
    private long duplicates;

    /** Is told how far it has come. By throwing, it stops the work. */
    public interface Listener {
        void hear(FileReport report) throws IOException;
    }

    /** Takes options that are {@link RowOptions#ofFile}, and a text that tells one upload of a file from another. */
    public FileUpload(LiveModel model, ServiceLimits limits, RowOptions options, String attempt, Listener listener)
            throws IOException {
        this.model = model;
        this.limits = limits;
        this.options = options;
        this.listener = listener;
        HashStream64 bytes = Hashing.komihash5_0().hashStream();
        var file = new ChannelInput(((RowFormat.Stored) options.format()).file());
        for (byte[] block = file.readNBytes(1 << 16); block.length > 0; block = file.readNBytes(1 << 16)) {
            bytes.putBytes(block);
        }
        this.digest = Long.toHexString(bytes.getAsLong());
        ModelStatus status = model.currentStatus();
        this.upload = EventRange.uploadOf(bytes.putString(attempt)
                .putLong(status.settings().features().hashing())
                .getAsLong());
        this.afterVersion = status.version();
    }

    /** Reads all of it and learns nothing. Bad rows are counted. */
    public FileReport check() throws IOException {
        read(options.skippingInvalid());
        return report("checked");
    }

    public FileReport learn() throws IOException {
        read(options);
        try (var records = new RowRecords(body(options), Feed.EXAMPLES, model, limits, 0, true)) {
            listener.hear(report("learning"));
            Event.Rows record = records.next(EventRange.keyOfPart(upload, 0), true);
            for (int part = 0; record.batch().count() > 0; part++) {
                Sent<Receipt> sent = append(record);
                // The next part is read while this one is learned.
                record = records.next(EventRange.keyOfPart(upload, part + 1), true);
                Receipt receipt = sent.await();
                // An earlier try has begun it, at a version that is not known here.
                afterVersion = part == 0 && receipt.accepted() == 0 ? 0 : afterVersion;
                accepted += receipt.accepted();
                duplicates += receipt.duplicates();
                listener.hear(report("learning"));
            }
        }
        if (duplicates > 0) {
            String repeats = duplicates + " rows were not learned, because their id or this file had come before";
            warnings = Stream.concat(warnings.stream(), Stream.of(repeats)).toList();
        }
        return report("learned");
    }

    private static RequestRows.Body body(RowOptions options) {
        return new RequestRows.Body(new byte[0], options, RowKind.EXAMPLE);
    }

    private void read(RowOptions reading) throws IOException {
        var order = new LabelOrder();
        try (var records = new RowRecords(body(reading), Feed.EXAMPLES, model, limits, AUDITED_ROWS, false)) {
            RequestRows file = records.rows();
            var yielding = new CooperativeYield();
            var plain = new Example();
            for (Example row = named(); file.next(row); row = firstRows.size() < FIRST_ROWS ? named() : plain) {
                if (row.labelled()) {
                    order.add(row);
                    rows++;
                    if (row.features().names() != null) {
                        firstRows.add(FileReport.Row.of(row));
                    }
                }
                if (file.count() % ROWS_A_REPORT == 0) {
                    listener.hear(report("checking"));
                }
                yielding.offer();
            }
            unlabelled = file.count() - rows;
            skipped = file.skipped();
            errors = file.faults().stream()
                    .map(InvalidInputException::getMessage)
                    .toList();
            warnings = Stream.concat(
                            file.warnings().stream(),
                            Stream.ofNullable(order.status().warning()))
                    .toList();
        }
    }

    private static Example named() {
        var row = new Example();
        row.features().keepNames();
        return row;
    }

    /** Waits while the model is busy, as a careful sender would. */
    private Sent<Receipt> append(Event.Rows record) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                return model.append(record);
            } catch (Refusal refusal) {
                if (tries == TRIES || refusal.reason() != Reason.BUSY) {
                    throw refusal;
                }
            }
            LockSupport.parkNanos(PAUSE.toNanos());
            listener.hear(report("learning"));
        }
    }

    private FileReport report(String stage) {
        return new FileReport(
                stage,
                digest,
                Long.toHexString(upload),
                afterVersion,
                rows,
                unlabelled,
                skipped,
                errors,
                warnings,
                stage.endsWith("ed") ? firstRows : List.of(),
                accepted,
                duplicates,
                model.model().status().frozen());
    }
}
