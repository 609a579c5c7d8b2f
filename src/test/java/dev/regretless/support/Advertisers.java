package dev.regretless.support;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Seeded traffic of 30 advertisers on ten sites, whose click rates lie between about 2% and 15%. */
public final class Advertisers {
    public static final int COUNT = 30;

    /** Changes the probability that a click of an advertiser is recorded. */
    public interface Fault {
        Fault NONE = (advertiser, rate) -> rate;

        double apply(int advertiser, double rate);
    }

    private final SplittableRandom random;
    private long nextId;

    /** One showing of an ad. */
    public record Showing(long id, int advertiser, int site, int price, boolean click) {
        public String features() {
            return Rows.json("{'advertiser':'adv%d','site':'s%d','price':%d}", advertiser, site, price);
        }

        public String example() {
            return Rows.json("{'features':%s,'label':%b}", features(), click);
        }

        public String impression() {
            return Rows.json("{'id':'i%d','features':%s}", id, features());
        }
    }

    public Advertisers(long seed) {
        random = new SplittableRandom(seed);
    }

    public List<Showing> next(int count, Fault fault) {
        return Stream.generate(() -> {
                    // The first advertiser has about five times the traffic of the last.
                    int advertiser = (int) (COUNT * Math.pow(random.nextDouble(), 1.4));
                    int site = random.nextInt(10);
                    double rate = (0.025 + 0.0035 * (advertiser * 11 % COUNT)) * (0.7 + 0.06 * site);
                    return new Showing(
                            nextId++,
                            advertiser,
                            site,
                            random.nextInt(1, 40),
                            random.nextDouble() < fault.apply(advertiser, rate));
                })
                .limit(count)
                .toList();
    }

    public List<String> examples(int count, Fault fault) {
        return next(count, fault).stream().map(Showing::example).toList();
    }

    /** A click tracker that records only a share of one advertiser's clicks. */
    public static Fault brokenTracker(int broken, double share) {
        return (advertiser, rate) -> advertiser == broken ? share * rate : rate;
    }
}
