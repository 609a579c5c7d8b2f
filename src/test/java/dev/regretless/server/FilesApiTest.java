package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Http;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FilesApiTest extends SharedService {
    private static final String BYTES = "application/octet-stream";

    private static byte[] parquet(String name) throws IOException {
        return Files.readAllBytes(Path.of("src/test/resources/parquet", name + ".parquet"));
    }

    private Http.Reply csv(String route, String table) {
        return http.send("POST", m + route, "text/csv", table.getBytes(UTF_8));
    }

    @Test
    void parquetAndEncodingsAreReadAsReplayReadsThem() throws IOException {
        create("{}");
        assertThat(http.send("POST", m + "/update", BYTES, parquet("zstd"))
                        .ok()
                        .path("accepted")
                        .asInt())
                .isEqualTo(3);
        for (String charset : List.of("windows-1252", "UTF-16")) {
            byte[] table = "site\nKöln\n".getBytes(Charset.forName(charset));
            assertThat(http.send("POST", m + "/predict", "text/csv; charset=" + charset, table)
                            .ok()
                            .at("/predictions/0/probability")
                            .asDouble())
                    .isEqualTo(predict("{'site':'Köln'}"))
                    .isNotEqualTo(predict("{'site':'K?ln'}"));
        }
        http.send("POST", m + "/update", "text/csv", "click,a\n1,ö\n".getBytes(Charset.forName("windows-1252")))
                .refused(400, "charset=windows-1252");
    }

    @Test
    void anOversizedOrDamagedFileIsRefusedAndChangesNothing() throws IOException {
        create("{}");
        String before = http.stateChecksum(m);
        http.send("POST", m + "/update", "application/vnd.apache.parquet", parquet("unpacks-to-80mb"))
                .refused(413, "unpacks to more than the limit");
        http.send("POST", m + "/update", BYTES, Arrays.copyOf(parquet("none"), 900))
                .refused(400, "Parquet, and damaged");
        var bomb = new ByteArrayOutputStream();
        try (OutputStream packer = new CompressorStreamFactory().createCompressorOutputStream("zstd", bomb)) {
            packer.write(("click,a\n" + "1,x\n".repeat(10_000_000)).getBytes(UTF_8));
        }
        http.send("POST", m + "/update", "text/csv", bomb.toByteArray()).refused(413, "larger than the limit");
        http.send("POST", m + "/update", "text/csv", Arrays.copyOf(bomb.toByteArray(), 60))
                .refused(400, "zstd, and damaged");
        assertThat(http.stateChecksum(m)).isEqualTo(before);
    }

    @Test
    void aTableWithNeitherHeaderNorLabelIsReadRightlyOrRefused() {
        create("{}");
        csv("/update?header=false", "1,x,1,p\n0,y,0,q\n".repeat(50)).ok();
        JsonNode right = csv("/predict?header=false", "0,x,1,p").ok().path("predictions");

        assertThat(csv("/predict?header=false", "x,1,p").ok().path("predictions"))
                .isEqualTo(right);
        assertThat(csv("/predict?header=false&noLabel=true", "x,1,p").ok().path("predictions"))
                .isEqualTo(right);
        csv("/predict?header=false", "1,1,p").refused(400, "noLabel=true");
    }

    @Test
    void theTimeColumnIsNoFeatureAndAnswersHaveWarnings() {
        create("{'learner':{'type':'ftrl'}}");
        JsonNode answer = csv("/update?time=at&id=user", "click,at,user,income\n1,2026-01-31,u,NA\n0,2026-02-01,u,NA")
                .ok();
        assertThat(answer.path("warnings").toString()).contains("features.nulls", "1 rows were not learned");
        assertThat(http.get(m).ok().path("features").asInt()).isEqualTo(2);
        assertThat(csv("/update?time=at", "click,at\n1,46053.5")
                        .ok()
                        .path("warnings")
                        .toString())
                .contains("seconds since 1970");
        csv("/update?time=at", "click,at\n1,soon").refused(400, "line 2", "'at'", "ISO 8601");
        assertThat(csv("/predict", "genres,shop\na|b,x\n,\nc,y")
                        .ok()
                        .path("warnings")
                        .toString())
                .contains("the kind list", "do not line up");
    }

    @Test
    void aMissingLabelIsNoticedThoughTheLastColumnWasNeverLearned() {
        create("{}");
        csv("/update?header=false&ignore=column3", "1,x,r1\n0,y,r2\n").ok();
        csv("/predict?header=false", "x,r3").refused(400, "noLabel=true");
        csv("/predict?header=false", "?,x,r3").ok();
    }

    @Test
    void aStrayQuoteSwallowsNoRowInSilence() {
        create("{}");
        assertThat(csv("/update?skipInvalid=true", "click\ta\n1\t\"x\nbad\n0\ty\n1\tz\"\n")
                        .ok()
                        .path("accepted")
                        .asInt())
                .isEqualTo(3);
        assertThat(csv("/predict", "a,b\n1,\"big\n2,tv\"\n")
                        .ok()
                        .path("warnings")
                        .toString())
                .contains("stray");
    }

    @Test
    void aTensorMayHoldAVectorForEachRow() {
        create("{'features':{'fields':{'v':'vector'}}}");
        csv("/update", "click,v\n" + "1,1|0\n0,0|1\n".repeat(20)).ok();
        JsonNode data = http.post(
                        "/v2/models/" + m + "/infer",
                        "{'inputs':[{'name':'v','shape':[2,2],'datatype':'FP64','data':[[1,0],[0,1]]}]}")
                .ok()
                .at("/outputs/0/data");
        assertThat(data.valueStream().map(JsonNode::asDouble))
                .containsExactly(predict("{'v':[1,0]}"), predict("{'v':[0,1]}"));
    }
}
