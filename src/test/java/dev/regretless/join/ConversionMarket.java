package dev.regretless.join;

import dev.regretless.feature.Example;
import dev.regretless.feature.ExampleBatch;
import dev.regretless.feature.Feed;
import dev.regretless.feature.Hashes;
import dev.regretless.format.row.Format;
import dev.regretless.model.Event;
import dev.regretless.predict.ModelSettings;
import dev.regretless.support.LoggedModel;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Ten advertisers whose clicks convert after mean delays from ten minutes to five days. A model is sent them live, as
 * a parent would hand them over. Time runs sixty times as fast, with the window and the horizon, so that few ticks are
 * needed.
 */
final class ConversionMarket {
    static final int ADVERTISERS = 10;
    static final long DAY = 86_400_000 / 60;
    static final long WINDOW = DAY / 144;

    /** The one setting that a child needs. */
    static final String CHILD = ",'parent':'ads'";

    private static final long START = 1_767_225_600_000L;
    private static final long STEP = WINDOW / 5;
    private static final int SITES = 20;
    private static final double VALUE_SPREAD = 1;

    final LoggedModel logged;

    /** Every click so far, in order. */
    final List<Click> clicks = new ArrayList<>();

    private final SplittableRandom random;
    private final int clicksAStep;
    private final List<Example> rows;
    private final double[] rates = new double[ADVERTISERS];
    private final PriorityQueue<Click> conversions = new PriorityQueue<>(Comparator.comparingLong(Click::converted));
    private final Example row = new Example();
    private long now = START;

    /** {@code converted} is {@link Long#MAX_VALUE} for never, and {@code served} is what the model gave it. */
    record Click(long id, Example row, long time, long converted, double value, double served) {
        boolean convertsWithin(long delay) {
            return converted - time <= delay;
        }
    }

    ConversionMarket(long seed, int clicksADay, String settings) {
        ModelSettings parsed =
                Rows.settings("{'priorRate':0.01,'clickWindow':'%dms','horizon':'%dms'%s}", WINDOW, 30 * DAY, settings);
        this.logged = new LoggedModel(parsed);
        this.random = new SplittableRandom(seed);
        this.clicksAStep = (int) (clicksADay * STEP / DAY);
        this.rows = Rows.read(
                parsed,
                Format.CSV,
                IntStream.range(0, ADVERTISERS * SITES)
                        .mapToObj(at -> "0,a" + at / SITES + ",s" + at % SITES)
                        .collect(Collectors.joining("\n", "click,advertiser,site\n", "")));
        Arrays.setAll(rates, advertiser -> random.nextDouble(0.03, 0.08));
    }

    /** In days. */
    static double meanDelay(int advertiser) {
        return Math.pow(720, advertiser / (ADVERTISERS - 1.0)) / 144;
    }

    static double meanValue(int advertiser) {
        return 5 * Math.pow(2, advertiser * 7 % ADVERTISERS);
    }

    double rate(int advertiser) {
        return rates[advertiser];
    }

    void halve(int advertiser) {
        rates[advertiser] /= 2;
    }

    void runUntil(double day) throws IOException {
        while (now - START < day * DAY) {
            now += STEP;
            var shown = new ExampleBatch();
            for (int i = 0; i < clicksAStep; i++) {
                Click click = click(now - STEP + i * STEP / clicksAStep);
                row.set(click.row).setCounts(0, 0);
                row.setId(click.id);
                row.setTime(click.time);
                shown.add(row);
            }
            // The parent hands a click over once its own window has ended.
            logged.apply(now + WINDOW, new Event.Rows(Feed.IMPRESSIONS, 0, shown));
            var converted = new ExampleBatch();
            while (!conversions.isEmpty() && conversions.element().converted <= now) {
                Click click = conversions.remove();
                row.clear();
                row.setId(click.id);
                row.setTime(click.converted);
                row.setValue(click.value);
                converted.add(row);
            }
            logged.apply(now + WINDOW, new Event.Rows(Feed.CLICKS, 0, converted));
        }
    }

    private Click click(long time) {
        int advertiser = random.nextInt(ADVERTISERS);
        Example features = rows.get(advertiser * SITES + random.nextInt(SITES));
        boolean converts = random.nextDouble() < rates[advertiser];
        var click = new Click(
                Hashes.pair(clicks.size(), 1),
                features,
                time,
                converts ? time + Math.round(DAY * meanDelay(advertiser) * random.nextExponential()) : Long.MAX_VALUE,
                meanValue(advertiser) * Math.exp(VALUE_SPREAD * (random.nextGaussian() - VALUE_SPREAD / 2)),
                logged.model().score(features));
        clicks.add(click);
        if (converts) {
            conversions.add(click);
        }
        return click;
    }

    /** The advertiser's probability, over its sites. */
    double served(int advertiser) {
        return meanOf(advertiser, logged.model()::score);
    }

    double servedValue(int advertiser) {
        return meanOf(advertiser, it -> logged.model().predictor().meanValue(it.features()));
    }

    private double meanOf(int advertiser, ToDoubleFunction<Example> figure) {
        return rows.subList(advertiser * SITES, (advertiser + 1) * SITES).stream()
                .mapToDouble(figure)
                .average()
                .orElseThrow();
    }
}
