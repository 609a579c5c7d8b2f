package dev.regretless.measure;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.regretless.feature.Assignment;
import dev.regretless.feature.Example;
import dev.regretless.feature.Hashes;
import dev.regretless.predict.Split;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares what the arms of one {@link Split} earn. It keeps totals for the buckets that units are hashed to, and
 * nothing for a unit, so its size is fixed. For the model's writer.
 */
public final class LiveTest {
    public static final long BYTES = 200_000;

    /** The chance that any verdict of a test is ever wrong, and that a sound split is ever called a fault. */
    private static final double VERDICT_ERROR = 0.05;

    private static final double SPLIT_ERROR = 0.001;

    /** With fewer clicks or impressions expected in the smaller of two arms, their totals are far from normal. */
    private static final int LEAST_EVENTS = 30;

    /** A follower is a second behind a change of the shares, so a few rows may come from the wrong arm. */
    private static final double MOST_MISPLACED = 0.01;

    private static final int UNIT_PRECISION = 12;

    private final Split split;

    /** The serving arm first, by the hashes of their names. */
    private final Map<Long, Arm> arms = new LinkedHashMap<>();

    private final double[] impressions = new double[Split.BUCKETS];
    private final double[] earnings = new double[Split.BUCKETS];
    private final UltraLogLog units = UltraLogLog.create(UNIT_PRECISION);

    /** What {@link #standings} last gave, until a row is added. */
    private @Nullable List<ArmStanding> standings;

    private long drawnUnits;

    private static final class Arm {
        final String name;
        final int buckets;
        final BucketSums impressions;
        final BucketSums earnings;
        double clicks;
        long clickedRows;
        long rows;
        long misplacedRows;

        Arm(String name, int buckets) {
            this.name = name;
            this.buckets = buckets;
            this.impressions = new BucketSums(buckets);
            this.earnings = new BucketSums(buckets);
        }
    }

    public LiveTest(Split split) {
        this.split = split;
        Stream.concat(Stream.of(Split.SERVING), split.buckets().keySet().stream())
                .forEach(name -> arms.put(Hashes.of(name), new Arm(name, split.sizeOf(name))));
    }

    /** Counts a labelled row, if it names one of the arms. A non-click weighs {@code otherWeight}. */
    public void add(Example row, double otherWeight) {
        Assignment assignment = row.assignment();
        Arm arm = assignment == null ? null : arms.get(assignment.arm());
        if (assignment == null || arm == null || arm.buckets == 0) {
            return;
        }
        standings = null;
        long unit = assignment.unit() != 0 ? assignment.unit() : drawUnitOf(arm);
        int bucket = Split.bucketOf(unit);
        if (!split.armOf(bucket).equals(arm.name)) {
            arm.misplacedRows++;
            return;
        }
        double clicks = row.clicks() * row.weight();
        add(impressions, bucket, clicks + row.others() * otherWeight, arm.impressions);
        add(earnings, bucket, clicks * assignment.bid(), arm.earnings);
        arm.clicks += clicks;
        arm.clickedRows += row.click() ? 1 : 0;
        arm.rows++;
        units.add(unit);
    }

    /** A row with no unit counts as one of its own. If that is untrue, the impressions will not match the shares. */
    private long drawUnitOf(Arm arm) {
        long unit = Hashes.pair(++drawnUnits, 0);
        while (!split.armOf(Split.bucketOf(unit)).equals(arm.name)) {
            unit = Hashes.pair(unit, drawnUnits);
        }
        return unit;
    }

    private static void add(double[] totals, int bucket, double amount, BucketSums sums) {
        sums.grow(totals[bucket], amount);
        totals[bucket] += amount;
    }

    /** The serving arm comes first. */
    public List<ArmStanding> standings() {
        if (standings == null) {
            Arm serving = arms.values().iterator().next();
            standings = arms.values().stream()
                    .map(arm -> new ArmStanding(
                            arm.name,
                            (double) arm.buckets / Split.BUCKETS,
                            arm.impressions.sum(),
                            arm.clicks,
                            arm.earnings.sum(),
                            difference(arm, serving),
                            splitFault(arm, serving)))
                    .toList();
        }
        return standings;
    }

    private PairedDifference.@Nullable Interval difference(Arm arm, Arm serving) {
        double events = inSmaller(arm, serving, arm.clickedRows + serving.clickedRows);
        if (events < LEAST_EVENTS) {
            return null;
        }
        PairedDifference.Interval aBucket =
                arm.earnings.less(serving.earnings, events, VERDICT_ERROR / (arms.size() - 1));
        double bucketsAUnit = Split.BUCKETS / units.getDistinctCountEstimate();
        return new PairedDifference.Interval(
                aBucket.mean() * bucketsAUnit, aBucket.lower() * bucketsAUnit, aBucket.upper() * bucketsAUnit);
    }

    private @Nullable String splitFault(Arm arm, Arm serving) {
        for (Arm either : List.of(arm, serving)) {
            if (either.misplacedRows > LEAST_EVENTS + MOST_MISPLACED * either.rows) {
                return either.misplacedRows + " impressions name the arm " + either.name
                        + " and a unit of another. Send the unit and the arm that the prediction had";
            }
        }
        double events = inSmaller(arm, serving, arm.rows + serving.rows);
        if (events < LEAST_EVENTS) {
            return null;
        }
        PairedDifference.Interval excess = arm.impressions.less(serving.impressions, events, SPLIT_ERROR);
        return excess.lower() <= 0 && excess.upper() >= 0
                ? null
                : String.format(
                        Locale.ROOT,
                        "the arm %s has %.1f%% of the impressions that it and serving have, where the shares give it"
                                + " %.1f%%. Check that every impression is reported, with its arm and its unit",
                        arm.name,
                        100 * arm.impressions.sum() / (arm.impressions.sum() + serving.impressions.sum()),
                        100.0 * arm.buckets / (arm.buckets + serving.buckets));
    }

    /** Returns how many of two arms' events the smaller should have, or 0 if they cannot be compared. */
    private static double inSmaller(Arm arm, Arm serving, long events) {
        int smaller = Math.min(arm.buckets, serving.buckets);
        return arm.equals(serving) || smaller < LEAST_EVENTS
                ? 0
                : (double) events * smaller / (arm.buckets + serving.buckets);
    }

    public void write(StateSink out) {
        out.putDoubles(impressions);
        out.putDoubles(earnings);
        out.putBytes(ByteBuffer.wrap(units.getState()));
        out.putLong(drawnUnits);
        for (Arm arm : arms.values()) {
            arm.impressions.write(out);
            arm.earnings.write(out);
            out.putDouble(arm.clicks);
            out.putLongs(new long[] {arm.clickedRows, arm.rows, arm.misplacedRows});
        }
    }

    public void read(StateReader in) throws IOException {
        in.getSums(impressions);
        in.getSums(earnings);
        byte[] registers = units.getState();
        ByteBuffer stored = in.getBytes(registers.length);
        StateReader.require(stored.remaining() == registers.length, "its count of units is cut short");
        stored.get(registers);
        drawnUnits = in.getTotal();
        for (Arm arm : arms.values()) {
            arm.impressions.read(in);
            arm.earnings.read(in);
            arm.clicks = in.getSum();
            arm.clickedRows = in.getTotal();
            arm.rows = in.getTotal();
            arm.misplacedRows = in.getTotal();
        }
    }
}
