package dev.regretless.model.monitor;

import dev.regretless.measure.ScoreSums;
import dev.regretless.measure.TopTenth;
import dev.regretless.measure.anomaly.Anomaly;
import dev.regretless.measure.anomaly.Period;
import dev.regretless.model.EventRange;
import dev.regretless.state.StateReader;
import dev.regretless.state.StateSink;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A model's meters by the minute, and by the hour further back. Only minutes with events are kept, so a quiet model's
 * reach further. An impression counts in the minute in which it arrived, which is the one that an undo has to name.
 */
final class History {
    private static final long MINUTE = 60_000;

    private static final long HOUR = 60 * MINUTE;
    private static final int LEAST_MINUTES = 2 * 24 * 60;
    private static final int HOURS = 32 * 24;
    private static final int MAX_STORED = 1 << 22;
    private static final int ENTRY_BYTES = 156;

    private final long keptMinutes;
    private final Moments moments = new Moments();
    private final UndoneVersions undone = new UndoneVersions();

    /** Both are in the order of the log, which is that of time unless a clock was set back. */
    private final List<Entry> minutes = new ArrayList<>();

    private final List<Entry> hours = new ArrayList<>();

    /** The minute that got the last impression, which mostly gets the next one too. */
    private int lastFound;

    private static final class Entry {
        final long start;
        final long afterVersion;
        final ScoreSums sums = new ScoreSums();
        double topPredicted;
        double topClicks;
        long throughVersion;
        long firstImpression;
        long withheld;

        Entry(long start, long afterVersion) {
            this.start = start;
            this.afterVersion = afterVersion;
            this.throughVersion = afterVersion;
        }

        boolean isUsed() {
            return throughVersion > afterVersion || sums.examples() > 0;
        }

        Period period(long length, UndoneVersions undone) {
            return new Period(
                    start,
                    start + length,
                    afterVersion,
                    throughVersion,
                    sums.copy(),
                    new TopTenth.Clicks(topPredicted, topClicks),
                    withheld,
                    undone.among(afterVersion, throughVersion) > 0);
        }
    }

    /** Keeps minutes for twice the {@code reach} of undo, and for two days at least. */
    History(Duration reach) {
        keptMinutes = Math.min(MAX_STORED, Math.max(LEAST_MINUTES, 2 * reach.toMinutes()));
    }

    void begin(long time, long version, long impressions) {
        moments.begin(time, version, impressions);
        long start = time - Math.floorMod(time, MINUTE);
        if (!minutes.isEmpty() && newest().start == start) {
            return;
        }
        if (!minutes.isEmpty() && !newest().isUsed()) {
            minutes.remove(minutes.size() - 1);
        }
        minutes.add(new Entry(start, version));
        newest().firstImpression = impressions;
        while (minutes.size() > keptMinutes) {
            addToHours(hours, minutes.remove(0));
        }
        if (hours.size() > HOURS) {
            hours.remove(0);
        }
        lastFound = minutes.size() - 1;
    }

    /** Ends an event, which has brought the model to a version. */
    void end(long version) {
        if (!minutes.isEmpty()) {
            newest().throughVersion = version;
        }
    }

    /** Adds a row, a share of which is in the top tenth, with the key that {@link RowObserver#scored} describes. */
    void add(ScoreSums row, double topShare, long key) {
        Entry minute = key >= 0 ? minuteOfVersion(key) : minuteOf(-1 - key);
        if (key < 0 && -1 - key < minute.firstImpression) {
            // A late click may be older than every minute that is kept.
            return;
        }
        moments.add(row, key);
        minute.sums.add(row);
        minute.topPredicted += topShare * row.predictedClicks();
        minute.topClicks += topShare * row.clicks();
    }

    private Entry minuteOfVersion(long version) {
        int at = minutes.size() - 1;
        while (at > 0 && minutes.get(at).afterVersion >= version) {
            at--;
        }
        return minutes.get(at);
    }

    /** Adds some impressions that were dropped, up to the one with a number. */
    void withhold(long count, long lastImpression) {
        for (long left = count, last = lastImpression; left > 0 && !minutes.isEmpty(); ) {
            Entry minute = minuteOf(last);
            long own = minute.firstImpression > last || minute.firstImpression == 0
                    ? left
                    : Math.min(left, last - minute.firstImpression + 1);
            minute.withheld += own;
            left -= own;
            last -= own;
        }
    }

    private Entry minuteOf(long impression) {
        while (lastFound + 1 < minutes.size() && minutes.get(lastFound + 1).firstImpression <= impression) {
            lastFound++;
        }
        while (lastFound > 0 && minutes.get(lastFound).firstImpression > impression) {
            lastFound--;
        }
        return minutes.get(lastFound);
    }

    /** For an upload, whose pending impressions are numbered in another way. They count in the present minute. */
    void forgetImpressions() {
        minutes.forEach(minute -> minute.firstImpression = 0);
        moments.forgetImpressions();
    }

    /**
     * Notes a restore, which has the state of the version {@code buildsOn} less a range. Returns the minutes that have
     * any event of that range.
     */
    List<Period> markUndone(long version, long buildsOn, EventRange range) {
        List<Period> touched = minutes.stream()
                .filter(minute -> overlaps(minute, range))
                .map(minute -> minute.period(MINUTE, undone))
                .toList();
        if (!range.byTime()) {
            undone.add(version, buildsOn, range.after(), range.through());
        } else if (!touched.isEmpty()) {
            Period all = Period.of(touched);
            long after = moments.versionAt(range.after() + 1).orElse(all.afterVersion());
            undone.add(
                    version,
                    buildsOn,
                    after,
                    Math.max(
                            after,
                            moments.versionAt(range.through() + Moments.MILLIS).orElse(all.throughVersion())));
        }
        return touched;
    }

    private boolean isUndone(Entry entry) {
        return undone.among(entry.afterVersion, entry.throughVersion) > 0;
    }

    /** Gives an anomaly of whole minutes its own edges, and the share of it that is undone. */
    Anomaly located(Anomaly found) {
        boolean ofRate = found.kind() == Anomaly.Kind.CLICKS_UP || found.kind() == Anomaly.Kind.CLICKS_DOWN;
        Period period = ofRate ? moments.edgesOf(found.period(), found.usual().rate()) : found.period();
        double share = (double) undone.among(period.afterVersion(), period.throughVersion())
                / (double) Math.max(1, period.throughVersion() - period.afterVersion());
        return new Anomaly(found.kind(), period, found.usual(), found.ongoing(), found.accepted(), share);
    }

    /** Takes back the latest of the dropped impressions, which a rebuilt model has learned or left out. */
    void release(long count) {
        for (int at = minutes.size() - 1; at >= 0 && count > 0; at--) {
            long own = Math.min(count, minutes.get(at).withheld);
            minutes.get(at).withheld -= own;
            count -= own;
        }
    }

    private static boolean overlaps(Entry entry, EventRange range) {
        return range.byTime()
                ? entry.start <= range.through() && entry.start + MINUTE - 1 > range.after()
                : entry.afterVersion < range.through() && entry.throughVersion > range.after();
    }

    /** Returns the minutes in which anything happened, oldest first. */
    List<Period> minutes() {
        return minutes.stream()
                .filter(Entry::isUsed)
                .map(minute -> minute.period(MINUTE, undone))
                .toList();
    }

    /** Returns the latest minutes that have examples, up to a number of them, oldest first. */
    List<Period> scoredMinutes(int most, boolean withUndone) {
        var latest = new ArrayDeque<Period>();
        for (int at = minutes.size() - 1; at >= 0 && latest.size() < most; at--) {
            if (minutes.get(at).sums.examples() > 0 && (withUndone || !isUndone(minutes.get(at)))) {
                latest.addFirst(minutes.get(at).period(MINUTE, undone));
            }
        }
        return List.copyOf(latest);
    }

    /** Returns all that is kept by the hour, the minutes included. */
    List<Period> hours() {
        var all = new ArrayList<Entry>();
        entries().filter(Entry::isUsed).forEach(entry -> addToHours(all, entry));
        return all.stream().map(hour -> hour.period(HOUR, undone)).toList();
    }

    private static void addToHours(List<Entry> into, Entry entry) {
        long start = entry.start - Math.floorMod(entry.start, HOUR);
        if (into.isEmpty() || into.get(into.size() - 1).start != start) {
            into.add(new Entry(start, entry.afterVersion));
        }
        Entry hour = into.get(into.size() - 1);
        hour.sums.add(entry.sums);
        hour.topPredicted += entry.topPredicted;
        hour.topClicks += entry.topClicks;
        hour.withheld += entry.withheld;
        hour.throughVersion = entry.throughVersion;
    }

    private Entry newest() {
        return minutes.get(minutes.size() - 1);
    }

    long bytes() {
        return (long) ENTRY_BYTES * (minutes.size() + hours.size()) + moments.bytes();
    }

    void write(StateSink out) {
        for (List<Entry> entries : List.of(minutes, hours)) {
            out.putLong(entries.size());
            for (Entry entry : entries) {
                LongStream.of(
                                entry.start,
                                entry.afterVersion,
                                entry.throughVersion,
                                entry.firstImpression,
                                entry.withheld)
                        .forEach(out::putLong);
                out.putBoolean(isUndone(entry));
                entry.sums.write(out);
            }
        }
    }

    void read(StateReader in) throws IOException {
        for (List<Entry> entries : List.of(minutes, hours)) {
            for (int left = in.getCount(MAX_STORED); left > 0; left--) {
                var entry = new Entry(in.getLong(), in.getTotal());
                entry.throughVersion = in.getTotal();
                entry.firstImpression = in.getTotal();
                entry.withheld = in.getTotal();
                if (in.getBoolean()) {
                    // A snapshot of release 0.2.0 has only this mark. Any later one has the versions too.
                    undone.add(0, 0, entry.afterVersion, entry.throughVersion);
                }
                entry.sums.read(in);
                entries.add(entry);
            }
        }
    }

    void writeTops(StateSink out) {
        entries().forEach(entry -> out.putDoubles(new double[] {entry.topPredicted, entry.topClicks}));
    }

    /** Must follow {@link #read}. */
    void readTops(StateReader in) throws IOException {
        for (Entry entry : entries().toList()) {
            entry.topPredicted = in.getSum();
            entry.topClicks = in.getSum();
        }
    }

    void writeEdges(StateSink out) {
        moments.write(out);
        undone.write(out);
    }

    void readEdges(StateReader in) throws IOException {
        moments.read(in);
        undone.read(in);
    }

    private Stream<Entry> entries() {
        return Stream.concat(hours.stream(), minutes.stream());
    }
}
