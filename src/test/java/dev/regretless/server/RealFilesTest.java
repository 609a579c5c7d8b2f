package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Cli;
import dev.regretless.support.Rows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Reports and JSON as they are really saved. Each gives what its plain twin does, by every way in. */
class RealFilesTest extends SharedService {
    private static final String SETTINGS = "{'learner':{'type':'ftrl'},'priorRate':0.5,'memory':'4MiB',"
            + "'features':{'listSeparators':' ','fields':{'seen':'list','ad.id':'category','when':'time'}}}";
    private static final String CLICKS = "click,site\n1,news\n0,blog\n";
    private static final String REPORT = "ad,impressions,clicks\nboots,12400,310\ntents,600,12\n";
    private static final String TIMED = "click,when\n1,2026-04-03T08:00Z\n0,2026-04-14T21:30Z\n";

    @TempDir
    Path folder;

    /** Single quotes stand for double ones. The options are those of a query. */
    private record Saved(String name, String text, String options, String twin) {
        Saved(String name, String text, String twin) {
            this(name, text, "", twin);
        }

        byte[] bytes() {
            return text.replace('\'', '"').getBytes(name.contains("UTF-16") ? StandardCharsets.UTF_16LE : UTF_8);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Saved> files() {
        return Stream.of(
                new Saved(
                        "OpenRTB",
                        "{'click':1,'device':{'w':320,'os':'ios','geo':{'lat':48}},"
                                + "'imp':[{'id':'x','banner':{'h':50}}],'ad':{'id':7}}\n",
                        "click,device.w,device.os,device.geo.lat,imp.id,imp.banner.h,ad.id\n1,320,ios,48,x,50,7\n"),
                new Saved(
                        "a nested label",
                        "{'e':{'y':1,'site':'news'}}\n{'e':{'y':0,'n':2}}\n",
                        "label=e.y",
                        "click,e.site,e.n\n1,news,\n0,,2\n"),
                new Saved(
                        "an event with other keys",
                        "{'_y':1,'features':{'site':'news','n':NaN},"
                                + "'by':{'a':1}}\n{'_y':-0.0,'features':{'site':'blog'}}\n",
                        "label=_y&ignore=by",
                        CLICKS),
                new Saved("a list", "[{'site':'news','click':1}, {'site':'blog','click':0}]", CLICKS),
                new Saved(
                        "an indented list in UTF-16",
                        "\uFEFF[\r\n  {\r\n 'site': 'news',\r\n 'click':"
                                + " 1},\r\n {'site': 'blog',\r\n'click': 0}\r\n]\r\n",
                        CLICKS),
                new Saved(
                        "indented objects",
                        "{\n 'site': 'news',\n 'click': 1\n}\n{\n 'site': 'blog',\n 'click': 0\n}\n",
                        CLICKS),
                new Saved(
                        "a request's body",
                        "{'events': [{'label':1,'features':{'site':'news'}},\n{'label':0,'features':{'site':'blog'}}]}",
                        CLICKS),
                new Saved(
                        "joined JSON Lines",
                        "\uFEFF{'site':'news','click':1}\n\uFEFF{'site':'blog','click':0}\n",
                        CLICKS),
                new Saved(
                        "joined parts", "\uFEFF'click','site'\r\n1,news\r\n\uFEFF'click','site'\r\n0,blog\r\n", CLICKS),
                new Saved(
                        "a column called events",
                        "{'events':['a'],'click':1}\n{'events':[],'click':0}\n",
                        "click,events\n1,a\n0,\n"),
                new Saved(
                        "a broken first line",
                        "{'click':1,\n{'site':'news','click':1}\n{'site':'blog','click':0}\n",
                        "skipInvalid",
                        CLICKS),
                new Saved(
                        "values like a label or a total",
                        "ad,impressions,clicks\ntotal-film,90,1\nTarget,80,2\n",
                        "{'ad':'total-film','impressions':90.000,'clicks':1}\n"
                                + "{'ad':'Target','impressions':80,'clicks':2}\n"),
                new Saved("a list with spaces", "click,seen\n1,a b\n", "{'click':1,'seen':['b','a']}\n"),
                new Saved("a separator", "click:site\n1:news\n0:blog\n", "separator=:", CLICKS),
                new Saved(
                        "a report with totals in UTF-16",
                        "\uFEFFAd report\r\n1 to 31 March\r\nad\timpressions\tclicks\r\n"
                                + "boots\t'12,400'\t310\r\nmaps\t --\t --\r\n"
                                + "tents\t600\t12\r\nTotal: Account\t'99,"
                                + "000'\t900\r\nTotal: Display\t600\t12\r\n© 2026\r\n",
                        REPORT),
                new Saved("a total first", REPORT.replace("boots", "Grand total,13000,322,\nboots"), REPORT),
                new Saved("a total with no name", REPORT + ",13000,322\n", REPORT),
                new Saved(
                        "an ad that is called Total",
                        REPORT + "Total,90,1\n",
                        "{'ad':'boots','impressions':12400,'clicks':310}\n"
                                + "{'ad':'tents','impressions':600,'clicks':12}\n"
                                + "{'ad':'Total','impressions':90,'clicks':1}\n"),
                new Saved(
                        "German thousands",
                        "ad;impressions;clicks\nboots;12.400;310\ntents;600;12\nSumme;13.000;322\n",
                        "decimal=,",
                        REPORT),
                new Saved("more clicks than impressions", REPORT + "maps,3,5\nhats,0,1\n", REPORT + "maps,3,3\n"),
                new Saved("days first", "click,when\n1,03/04/2026 8:00\n0,14/04/2026 21:30\n", "time=when", TIMED),
                new Saved("months first", "click,when\n1,4/3/2026 8:00 AM\n0,4/14/2026 9:30 PM\n", "time=when", TIMED));
    }

    private String learned(String model, Saved file, Consumer<String> send) {
        http.put(model, SETTINGS).ok();
        send.accept(model);
        String checksum = http.checksum(model);
        assertThat(http.get(model).ok().path("examples").asInt()).as(file.name).isPositive();
        http.send("DELETE", model, "").ok();
        return checksum;
    }

    private Consumer<String> posting(String route, String type, Saved file) {
        return model -> http.send("POST", model + route + "?" + file.options, type, file.bytes())
                .ok();
    }

    @ParameterizedTest
    @MethodSource("files")
    void aFileGivesWhatItsTwinDoes(Saved file) throws IOException {
        var twin = new Saved("twin", file.twin, file.options.startsWith("time") ? file.options : "", "");
        String expected = learned(m, twin, posting("/update", "application/octet-stream", twin));
        Path path = Files.write(folder.resolve("log"), file.bytes());
        List<String> flags = file.options.isEmpty()
                ? List.of()
                : List.of(("--" + file.options.replace("&", "&--").replace("Invalid", "-invalid")).split("&"));

        assertThat(learned(m, file, posting("/update", "application/octet-stream", file)))
                .isEqualTo(expected);
        assertThat(learned(m, file, posting("/files", "application/octet-stream", file)))
                .isEqualTo(expected);
        assertThat(learned(
                        m,
                        file,
                        model -> Cli.run(Stream.concat(
                                                Stream.of(
                                                        "replay",
                                                        path,
                                                        "--json",
                                                        "--server",
                                                        server.address(),
                                                        "--model",
                                                        model),
                                                flags.stream())
                                        .toArray())
                                .json()))
                .isEqualTo(expected);
        if (file.name.contains("list") && file.text.contains("{")) {
            assertThat(learned(m, file, posting("/update", "application/json", file)))
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            {"click":1,"user":{"id":4105}}                      ~ since its object has only numbers
            click,seen^1,a/b                                    ~ features.listSeparators
            ad,impressions,clicks^a,900,45^b,600,12^Total,1500,57 ~ line 4 is a total, and was passed over
            ad,impressions,clicks^a,900,45^b,600,12^all,1500,57 ~ line 4 looks like a total
            ad,impressions,clicks^,1500,57^a,900,45^b,600,12    ~ line 2 is the sum of the rest
            ad,impressions,clicks^a,3,5                         ~ capped
            click;price^1;1.200                                 ~ name the decimal mark
            1 |item released:852009672                          ~ large scale
            """)
    void whatMayBeMisreadEarnsAWarning(String lines, String warning) {
        create(SETTINGS);
        byte[] file = (lines.replace('^', '\n') + "\n").getBytes(UTF_8);

        assertThat(http.send("POST", m + "/update", "application/octet-stream", file)
                        .ok()
                        .path("warnings")
                        .toString())
                .contains(warning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            click,at^1,26/01/14^0,26/01/15                      ~ ?time=at ~ timeFormat
            click,at^1,03/04/2026^0,04/04/2026                  ~ ?time=at ~ timeFormat
            ad,clicks,impressions^a,10,1000^b;5;500             ~ ``       ~ it has 1 cells
            {"events":[{"label":0,"features":{}}],"click":1}    ~ ``       ~ beside 'events'
            """)
    void whatHasNoSureReadingIsRefused(String lines, String query, String cause) {
        create(SETTINGS);
        byte[] file = (lines.replace('^', '\n') + "\n").getBytes(UTF_8);

        http.send("POST", m + "/update" + query, "application/octet-stream", file)
                .refused(400, cause);
    }

    @Test
    void aReportThatIsSortedByClicksEarnsTheWarningOfOrderAndHourlyTotalsDoNot() {
        create(SETTINGS);
        IntFunction<String> row = clicks -> Rows.json("{'features':{},'impressions':500,'clicks':%d}", clicks);
        JsonNode hourly = http.lines(
                        m + "/update",
                        IntStream.range(0, 96)
                                .map(hour -> 9 + Math.abs(hour % 24 - 12))
                                .mapToObj(row)
                                .toList())
                .ok();
        JsonNode sorted = http.lines(
                        m + "/update",
                        IntStream.range(0, 40)
                                .map(rank -> 30 - rank / 2)
                                .mapToObj(row)
                                .toList())
                .ok();

        assertThat(hourly.has("warning")).isFalse();
        assertThat(sorted.path("warning").asString()).contains("sorted");
    }

    @Test
    void tablesToBeScoredKeepTheirHeaderAndTheirRows() throws IOException {
        Path scores = folder.resolve("scores");
        for (List<String> files : List.of(
                List.of("click,ad,seen\n1,x,a|b|c\n0,y,a|b|d\n", "ad,seen\nx,a|b|c\ny,a|b|d\n", "--json"),
                List.of("click,seen\n1,a|b|c\n0,a|b|d\n", "seen\na|b|c\na|b|d\n", "--no-label"),
                List.of("1 0:1:1\n0 0:2:1\n", "0:1:1\n0:2:1\n", "--no-label"),
                List.of("1\t08:15\tios\n0\t09:40\tweb\n", "1\t08:15\tios\n0\t09:40\tweb\n", "--no-header"))) {
            Cli run = Cli.run(
                    "replay",
                    Files.writeString(folder.resolve("a"), files.get(0)),
                    "--test",
                    Files.writeString(folder.resolve("b"), files.get(1)),
                    files.get(2),
                    "--predictions",
                    scores);

            assertThat(run.status()).as(run.err()).isZero();
            assertThat(Files.readAllLines(scores).stream().map(Double::valueOf).toList())
                    .hasSize(2)
                    .doesNotHaveDuplicates()
                    .isSortedAccordingTo(Comparator.reverseOrder());
        }
    }

    @Test
    void aTestFileIsNotTakenForSampledUnlessThatIsSaid() throws IOException {
        Path log = Files.writeString(folder.resolve("log"), CLICKS);
        List<Object> call =
                List.of("replay", log, "--test", log, "--json", "--settings", Rows.json("{'negativeSampleRate':0.1}"));

        assertThat(Cli.run(call.toArray()).err()).contains("--test-sample-rate");
        double[] calibrations = Stream.of("--test-sample-rate=1", "--test-sample-rate=0.25")
                .map(flag -> Cli.run(
                                Stream.concat(call.stream(), Stream.of(flag)).toArray())
                        .json())
                .mapToDouble(summary -> summary.at("/test/calibration").asDouble())
                .toArray();
        assertThat(calibrations[1] / calibrations[0])
                .as("the non-click counts four times")
                .isBetween(1.5, 4.0);
    }

    @Test
    void anIdThatPandasWroteAsAFloatJoins() {
        create("{}");
        http.post(m + "/impressions", "{'id':501,'features':{}}").ok();
        http.post(m + "/clicks", "{'id':501.0}").ok();

        assertThat(http.get(m).ok().at("/join/joined").asInt()).isOne();
    }

    @Test
    void aDeflatedTensorOfFloatsAndNaNIsReadAsItsShortestSpelling() throws IOException {
        create("{'features':{'fields':{'off':'category'}}}");
        http.send("POST", m + "/update", "text/csv", "click,off\n1,0.1\n0,0.7\n".getBytes(UTF_8))
                .ok();
        String request =
                Rows.json("{'inputs':[{'name':'off','shape':[2],'datatype':'FP32','data':[0.10000000149011612,NaN]}]}");
        byte[] deflated = new DeflaterInputStream(new ByteArrayInputStream(request.getBytes(UTF_8))).readAllBytes();
        JsonNode data = http.with("Content-Encoding", "deflate")
                .send("POST", "/v2/models/" + m + "/infer", "application/json", deflated)
                .ok()
                .at("/outputs/0/data");

        assertThat(data.valueStream().map(JsonNode::asDouble)).containsExactly(predict("{'off':0.1}"), predict("{}"));
    }
}
