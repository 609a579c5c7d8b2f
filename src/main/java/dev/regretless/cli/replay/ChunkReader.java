package dev.regretless.cli.replay;

import dev.regretless.feature.Decimal;
import dev.regretless.feature.Example;
import dev.regretless.feature.Features;
import dev.regretless.feature.Field;
import dev.regretless.feature.FieldNames;
import dev.regretless.feature.Hashes;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.format.row.RowMembers;
import dev.regretless.input.InvalidInputException;
import dev.regretless.input.UserText;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a replay's files into chunks, on a thread of its own, while another takes them. */
final class ChunkReader implements RowSource.Sink {
    private static final int CHUNKS = 8;
    private static final int SAMPLE_ROWS = 2000;
    private static final int SAMPLE_ONE_IN = 8;
    private static final Chunk END = new Chunk();

    private final Plan plan;
    private final RowSource source;
    private final OutcomeColumns outcomes;
    private final long horizonMillis;
    private final List<String> kept;
    private final TimeOrder order;
    private final BlockingQueue<Chunk> blank = new ArrayBlockingQueue<>(CHUNKS);
    private final BlockingQueue<Chunk> filled = new ArrayBlockingQueue<>(CHUNKS + 2);
    private final ArrayDeque<Features> sample = new ArrayDeque<>();
    private Chunk chunk = new Chunk();

    /** The chunk before, until the time of the row that follows it is known. */
    private @Nullable Chunk held;

    private long rows;
    private long rowsOfFile;
    private long gaps;
    private boolean misaligned;

    ChunkReader(Plan plan, RowSource source) {
        this.plan = plan;
        this.source = source;
        this.outcomes = source.reading().outcomes();
        this.horizonMillis = source.horizonMillis();
        this.kept = Stream.concat(
                        outcomes.names().stream(),
                        Stream.of(
                                        plan.baseline(),
                                        plan.choices() == null
                                                ? null
                                                : plan.choices().propensity(),
                                        plan.by())
                                .flatMap(Stream::ofNullable))
                .toList();
        this.order = new TimeOrder(plan.delay());
        Stream.generate(Chunk::new).limit(CHUNKS - 1).forEach(blank::add);
    }

    /** Reads everything. {@code loaded} tells the fields of a model that has been loaded. */
    void read(Predicate<String> loaded) throws IOException, InterruptedException {
        try {
            if (!plan.training().isEmpty() || !plan.hasTest()) {
                boolean unlabelled = plan.noLabel() && !plan.hasTest();
                source.read(
                        plan.training(),
                        unlabelled ? RowKind.TEST : RowKind.EXAMPLE,
                        context(unlabelled, loaded),
                        plan.hasTest() ? outcomes.names() : kept,
                        this);
                order.warnings().forEach(source::warn);
            }
            if (plan.hasTest()) {
                startChunk(true);
                FieldNames names = source.fieldNames();
                Predicate<String> learned =
                        loaded.or(field -> names.get(Field.tagOf(field)) != null || source.isDeclared(field));
                source.read(plan.test(), RowKind.TEST, context(plan.noLabel(), learned), kept, this);
            }
        } finally {
            release(Long.MAX_VALUE);
            filled.add(chunk);
            filled.add(END);
        }
    }

    private static ReadOptions.Context context(boolean noLabel, Predicate<String> learned) {
        return new ReadOptions.Context(noLabel, learned, Map.of(), Long.MAX_VALUE);
    }

    /** Waits for the next chunk, and returns null after the last. */
    @Nullable
    Chunk next() throws InterruptedException {
        Chunk next = filled.take();
        return next.equals(END) ? null : next;
    }

    void recycle(Chunk used) {
        blank.offer(used);
    }

    /** Some of the latest rows, with their names. They are drawn by a hash, since data may repeat with any period. */
    Collection<Features> sample() {
        return sample;
    }

    /** Whether a judged row came after one that has no prediction. */
    boolean isMisaligned() {
        return misaligned;
    }

    @Override
    public Example blank() {
        Example row = chunk.rows.blank();
        if (plan.explained() && Hashes.pair(rows, SAMPLE_ROWS) % SAMPLE_ONE_IN == 0) {
            row.features().keepNames();
        }
        return row;
    }

    @Override
    public void accept(Example row, OpenFile from) throws InterruptedException {
        if (plan.choices() != null && chunk.isTest == plan.hasTest() && !readPropensity(plan.choices(), row, from)) {
            return;
        }
        if (row.features().names() != null) {
            sample.addLast(sample.size() == SAMPLE_ROWS ? sample.removeFirst() : new Features());
            sample.getLast().set(row.features());
        }
        if (!chunk.isTest) {
            order.add(row, from.rows());
        }
        int at = chunk.rows.size();
        try {
            chunk.outcomeTimes[at] = outcomes.read(row, from.taps()::text, source.times(), horizonMillis);
        } catch (InvalidInputException e) {
            throw from.rows().locate(e);
        }
        if (chunk.isTest == plan.hasTest()) {
            if (plan.noLabel()) {
                row.setCounts(0, 0);
            }
            addGap(from.rows().rowsRead() - 1);
            misaligned |= gaps > 0;
            chunk.baselines[at] = plan.baseline() == null ? Double.NaN : baseline(plan.baseline(), from);
            chunk.propensities[at] = row.propensity();
            chunk.groups[at] = plan.by() == null ? null : from.taps().text(kept.indexOf(plan.by()));
        }
        release(chunk.isTest ? Long.MAX_VALUE : row.time());
        chunk.rows.add();
        rowsOfFile = from.rows().rowsRead();
        rows++;
        if (chunk.rows.isFull()) {
            startChunk(chunk.isTest);
        }
    }

    @Override
    public void end(OpenFile file) {
        if (chunk.isTest == plan.hasTest()) {
            addGap(file.rows().rowsRead());
        }
        rowsOfFile = 0;
    }

    private void addGap(long passed) {
        chunk.gaps[chunk.rows.size()] += passed - rowsOfFile;
        gaps += passed - rowsOfFile;
    }

    private void startChunk(boolean test) throws InterruptedException {
        release(Long.MAX_VALUE);
        Chunk next = blank.take();
        held = chunk;
        chunk = next;
        chunk.clear(test);
    }

    private void release(long nextTime) {
        if (held != null) {
            held.nextTime = nextTime;
            filled.add(held);
            held = null;
        }
    }

    /** Returns false for a row that is skipped. A JSON event may have brought its own. */
    private boolean readPropensity(Plan.Choices choices, Example row, OpenFile from) {
        String text = from.taps().text(kept.indexOf(choices.propensity()));
        try {
            if (!text.isEmpty() || Double.isNaN(row.propensity())) {
                row.setPropensity(RowMembers.propensity(choices.propensity(), text));
            }
            return true;
        } catch (InvalidInputException e) {
            from.refuse(e);
            return false;
        }
    }

    private double baseline(String column, OpenFile from) {
        String text = from.taps().text(kept.indexOf(column));
        double number = Decimal.parse(text);
        if (number >= 0 && number <= 1) {
            return number;
        } else if (text.isEmpty() || source.reading().skipInvalid()) {
            return Double.NaN;
        }
        throw from.rows()
                .locate(new InvalidInputException(column, UserText.quote(text) + " is not a probability from 0 to 1"));
    }
}
