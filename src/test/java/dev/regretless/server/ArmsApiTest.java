package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.regretless.client.Candidate;
import dev.regretless.client.Model;
import dev.regretless.client.Prediction;
import dev.regretless.client.RegretlessClient;
import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import dev.regretless.support.Services;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Live tests over HTTP, on a follower and in the Java client. */
class ArmsApiTest extends SharedService {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String CROSSING = "{'fields':{'taste':'category'},'crosses':[['taste','ad']]}";
    private static final String AUCTION = "{'features':{'taste':'t1'},'top':1,%s,'candidates':["
            + "{'id':'a0','bid':1,'features':{'ad':'a0'}},{'id':'a1','bid':1,'features':{'ad':'a1'}}]}";
    private static final List<Candidate> ADS = Stream.of("a0", "a1")
            .map(ad -> Candidate.of(ad, Map.of("ad", ad)).withBid(2))
            .toList();

    /** By taste and ad. Ad 0 is best on the whole and the same for all, and choosing by taste earns 10% more. */
    private static final double[][] RATES = {{0.5, 0.1}, {0.5, 0.6}};

    private static final double[][] FIRST_RATES = {{0.56, 0.1}, {0.44, 0.6}};

    private final SplittableRandom random = new SplittableRandom(1);

    /** Only the challenger can tell tastes apart. In its first rows they differ for ad 0 too, which misleads it. */
    @BeforeEach
    void learnFromRandomAds() {
        create("{'learner':{'type':'bayes'},'features':{'fields':{'taste':'ignore'}},"
                + "'clickWindow':'100ms','memory':'4MiB'}");
        http.put(m + "/challengers/new", CROSSING).ok();
        http.lines(
                        m + "/update",
                        IntStream.range(0, 8000)
                                .mapToObj(row -> example(row % 2, row / 2 % 2, FIRST_RATES, ""))
                                .toList())
                .ok();
    }

    @AfterEach
    void delete() {
        http.send("DELETE", m, "").ok();
    }

    private String example(int taste, int ad, double[][] rates, String more) {
        return Rows.json(
                "{'features':{'taste':'t%d','ad':'a%d'},'label':%b%s}",
                taste, ad, random.nextDouble() < rates[taste][ad], more);
    }

    private void share(double share) {
        http.put(m + "/challengers/new", "{'share':%s}", share).ok();
    }

    private JsonNode auction(Http at, String terms) {
        return at.post(m + "/predict", AUCTION, terms).ok();
    }

    private JsonNode arm(int place) {
        return http.get(m).ok().path("arms").path(place);
    }

    private double lossOnAdZero(String arm) {
        return IntStream.of(0, 1)
                .mapToDouble(taste -> http.post(
                                m + "/predict", "{'features':{'taste':'t%d','ad':'a0'},'challenger':'%s'}", taste, arm)
                        .ok()
                        .path("probability")
                        .asDouble())
                .map(p -> -Math.log(p * (1 - p)) / 2)
                .sum();
    }

    private void reportEach(String arm, IntStream users) {
        http.lines(
                        m + "/update",
                        users.mapToObj(user -> example(0, 0, RATES, ",'arm':'" + arm + "','unit':'u" + user + "'"))
                                .toList())
                .ok();
    }

    @Test
    void aUnitHasOneArmOnTheServiceAFollowerAndInTheClient(@TempDir Path copies) throws IOException {
        assertThat(auction(http, "'challenger':'new'").at("/predictions/0/id").asString())
                .isEqualTo("a1");
        assertThat(auction(http, "'unit':'u1'").path("arm").asString()).isEqualTo("serving");
        try (Server sidecar = Services.start(copies, "regretless.follow=" + server.address());
                var client = RegretlessClient.builder(server.address())
                        .timeout(PATIENCE)
                        .build()) {
            var follower = new Http(sidecar.address());
            Model local = client.follow(m);
            share(0.5);
            await().atMost(PATIENCE)
                    .until(() -> follower.post(m + "/predict", AUCTION, "'challenger':'new'")
                                            .status()
                                    == 200
                            && local.status().version() == http.version(m));

            var arms = new ArrayList<String>();
            for (int user = 0; user < 40; user++) {
                JsonNode answer = auction(http, "'unit':'u" + user + "'");
                String arm = answer.path("arm").asString();
                List<Prediction> ranked = local.forUnit("u" + user).rank(Map.of("taste", "t1"), ADS, 1);

                assertThat(answer.at("/predictions/0/id").asString()).isEqualTo(arm.equals("new") ? "a1" : "a0");
                assertThat(auction(follower, "'unit':'u" + user + "'")).isEqualTo(answer);
                assertThat(ranked.get(0).arm()).contains(arm);
                assertThat(ranked).isEqualTo(client.model(m).forUnit("u" + user).rank(Map.of("taste", "t1"), ADS, 1));
                arms.add(arm);
            }
            assertThat(arms).containsOnly("new", "serving");
        }
    }

    @Test
    void aChallengerThatEarnsATenthMoreIsCalledBetterThoughItsLossOnServingsWinnersIsNoLower() {
        share(0.5);
        http.post(m + "/challengers/new/promote", "{'require':'earns-more'}").refused(409, "undecided");
        http.post(m + "/freeze", "").ok();
        assertThat(lossOnAdZero("new")).isGreaterThan(lossOnAdZero("serving"));
        int servingRows = 0;
        try (var client =
                RegretlessClient.builder(server.address()).timeout(PATIENCE).build()) {
            Model local = client.follow(m);
            for (int round = 0; round < 30 && !arm(1).path("verdict").asString().equals("better"); round++) {
                var rows = new ArrayList<String>();
                for (int i = 0; i < 5000; i++) {
                    int user = (int) (100_000 * Math.pow(random.nextDouble(), 1.5));
                    Map<String, ?> context = Map.of("taste", "t" + user % 2);
                    Prediction won =
                            local.forUnit("u" + user).rank(context, ADS, 1).get(0);
                    int ad = won.id().equals("a0") ? 0 : 1;
                    String arm = won.arm().orElseThrow();
                    rows.add(example(user % 2, ad, RATES, ",'bid':2,'arm':'" + arm + "','unit':'u" + user + "'"));
                    if (arm.equals("serving")) {
                        assertThat(ad).isZero();
                        servingRows++;
                    }
                }
                http.lines(m + "/update", rows).ok();
            }
        }

        assertThat(arm(1).path("verdict").asString()).isEqualTo("better");
        assertThat(arm(0).path("impressions").asInt()).isEqualTo(servingRows);
        assertThat(arm(1).path("earnings").asDouble())
                .isEqualTo(2 * arm(1).path("clicks").asDouble());
        assertThat(http.metric("arm_difference{arm='new',estimate='lower',model='" + m + "'}"))
                .isEqualTo(arm(1).at("/difference/lower").asDouble());
        http.post(m + "/challengers/new/promote", "{'require':'earns-more'}").ok();
        assertThat(http.get(m).ok().path("arms")).isEmpty();
        assertThat(auction(http, "'unit':'u1'").at("/predictions/0/id").asString())
                .isEqualTo("a1");
    }

    @Test
    void theClientBringsBackArmUnitAndBidAndAnUndoOrACopyKeepsTheTestRight() {
        share(0.5);
        long before = http.version(m);
        int inNew = 0;
        try (var client =
                RegretlessClient.builder(server.address()).timeout(PATIENCE).build()) {
            Model model = client.follow(m);
            for (int user = 0; user < 200; user++) {
                Prediction won = model.forUnit("u" + user)
                        .explore(Map.of("taste", "t1"), ADS, 1)
                        .get(0);
                inNew += won.arm().orElseThrow().equals("new") ? 1 : 0;
                assertThat(won.propensity().orElseThrow()).isBetween(Double.MIN_VALUE, 1.0);
                model.impression("i" + user, Map.of("taste", "t1"), won);
                model.click("i" + user);
            }
            assertThat(client.flush(PATIENCE)).isTrue();
        }
        await().atMost(PATIENCE).until(() -> http.get(m).ok().path("examples").asInt() == 8200);
        assertThat(arm(1).path("earnings").asDouble()).isEqualTo(2.0 * inNew);
        assertThat(arm(0).path("clicks").asInt()).isEqualTo(200 - inNew);

        http.copy(m, http, m + "-copy");
        assertThat(http.get(m + "-copy").ok().path("arms"))
                .isEqualTo(http.get(m).ok().path("arms"));
        http.undo(m, before, http.version(m));
        assertThat(arm(1).path("share").asDouble()).isEqualTo(0.5);
        assertThat(arm(1).path("impressions").asInt()).isZero();
    }

    @Test
    void impressionsThatNameTheWrongArmAreAFaultThatStopsAPromotion() {
        share(0.5);
        reportEach("new", IntStream.range(0, 500));

        assertThat(http.get(m).ok().path("status").asString()).isEqualTo("split-mismatch");
        assertThat(http.metric("arm_split_fault{arm='new',model='" + m + "'}")).isOne();
        http.post(m + "/challengers/new/promote", "{'require':'earns-more'}").refused(409, "a unit of another");
        share(0.6);
        assertThat(arm(1).path("splitFault").isNull()).isTrue();
    }

    @Test
    void whatAChallengerServedIsNotHeldAgainstTheServingLearner() {
        double before = http.totalLoss(m);
        http.post(m + "/update", "{'features':{'ad':'a0'},'label':1,'probability':1e-6,'arm':'new'}")
                .ok();
        assertThat(http.totalLoss(m) - before).isCloseTo(Math.log(2), within(0.1));

        http.post(m + "/update", "{'features':{'ad':'a0'},'label':1,'probability':1e-6,'arm':'serving'}")
                .ok();
        assertThat(http.totalLoss(m) - before).isCloseTo(Math.log(2e6), within(0.1));
    }

    @Test
    void whatCannotBeServedIsRefusedByName() {
        share(0.7);
        http.put(m + "/challengers/other", "{'share':0.31}").refused(400, "share", "0.3 is left");
        http.put(m + "/challengers/serving", "{'share':0.1}").refused(400, "another name");
        http.put(m + "/challengers/new", "{'share':1.5}").refused(400, "share");
        http.post(m + "/predict", AUCTION, "'challenger':'nobody'").refused(400, "nobody");
        http.post(m + "/predict", AUCTION, "'unit':''").refused(400, "unit");
        http.post(m + "/predict", AUCTION, "'explore':-1").refused(400, "explore");
        http.post(m + "/impressions", "{'id':1,'features':{},'propensity':0}").refused(400, "propensity");
        http.post(m + "/impressions", "{'id':1,'features':{},'arm':'new','bid':-1}")
                .refused(400, "bid");
        assertThat(auction(http, "'unit':NaN").has("arm")).isFalse();
        assertThat(http.get(m + "/challengers").ok()).hasSize(1);
    }

    @Test
    void aWiderExplorationReportsHowOftenEachWins() {
        var reported = new HashMap<String, Double>();
        var won = new HashMap<String, Double>();
        try (var client =
                RegretlessClient.builder(server.address()).timeout(PATIENCE).build()) {
            Model model = client.follow(m).exploringBy(100);
            for (int draw = 0; draw < 10_000; draw++) {
                Prediction first = model.explore(Map.of("taste", "t1"), ADS, 1).get(0);
                reported.put(first.id(), first.propensity().orElseThrow());
                won.merge(first.id(), 1e-4, Double::sum);
            }
        }
        JsonNode first = auction(http, "'explore':100").at("/predictions/0");

        assertThat(won)
                .hasSize(2)
                .allSatisfy((ad, share) -> assertThat(reported.get(ad)).isCloseTo(share, within(0.03)));
        assertThat(first.path("propensity").asDouble())
                .isCloseTo(reported.get(first.path("id").asString()), within(1e-6));
    }
}
