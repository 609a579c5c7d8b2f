package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Open Inference Protocol's binary tensors and versions. */
class InferenceApiTest extends SharedService {
    private static final String JSON_LENGTH = "Inference-Header-Content-Length";

    private Http.Reply infer(String json, String hex) {
        byte[] head = Rows.json(json).getBytes(UTF_8);
        byte[] data = HexFormat.of().parseHex(hex);
        return http.with(JSON_LENGTH, Integer.toString(head.length))
                .send(
                        "POST",
                        "/v2/models/" + m + "/infer",
                        "application/octet-stream",
                        ByteBuffer.allocate(head.length + data.length)
                                .put(head)
                                .put(data)
                                .array());
    }

    private static String input(String name, String datatype, int bytes) {
        return "{'name':'" + name + "','shape':[1],'datatype':'" + datatype + "','parameters':{'binary_data_size':"
                + bytes + "}}";
    }

    /** The bytes are those of Python's {@code struct.pack}. */
    @ParameterizedTest
    @CsvSource(quoteCharacter = '`', textBlock = """
            BYTES, 050000004bc3b66c6e, 'Köln'
            BOOL, 01, true
            INT8, fe, -2
            INT16, d4fe, -300
            INT32, 90eefeff, -70000
            INT64, 000efad5feffffff, -5000000000
            UINT8, fe, 254
            UINT16, d4fe, 65236
            UINT32, 90eefeff, 4294897296
            UINT64, ffffffffffffffff, 18446744073709551615
            FP16, 00bd, -1.25
            BF16, a0bf, -1.25
            FP32, cdcccc3d, 0.1
            FP64, 9a9999999999b93f, 0.1
            """)
    void aBinaryElementIsTheFeatureThatJsonTaught(String datatype, String hex, String value) {
        create("{'learner':{'type':'ftrl'},'memory':'1MiB'}");
        http.post(m + "/update", "{'label':1,'features':{'x':" + value + ",'y':'a'}}")
                .ok();
        double expected = predict("{'x':" + value + ",'y':'a'}");
        assertThat(expected).isGreaterThan(predict("{'y':'a'}"));
        Http.Reply reply = infer(
                "{'inputs':[" + input("x", datatype, hex.length() / 2) + "," + input("y", "BYTES", 5) + "]}",
                hex + "0100000061");
        assertThat(reply.ok().at("/outputs/0/data/0").asDouble()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'parameters':{'binary_data_output':true}",
                "'outputs':[{'name':'probability','parameters':{'binary_data':true}}]"
            })
    void theAnswerIsBinaryIfAsked(String asking) {
        create("{}");
        Http.Reply reply =
                infer("{'inputs':[{'name':'x','shape':[2],'datatype':'BYTES','data':['a','b']}]," + asking + "}", "");
        int json = Integer.parseInt(reply.headers().firstValue(JSON_LENGTH).orElseThrow());
        assertThat(new String(reply.bytes(), 0, json, UTF_8))
                .contains("\"binary_data_size\":16")
                .doesNotContain("\"data\"");
        String littleEndian = HexFormat.of().toHexDigits(Long.reverseBytes(Double.doubleToLongBits(predict("{}"))));
        assertThat(HexFormat.of().formatHex(reply.bytes(), json, reply.bytes().length))
                .isEqualTo(littleEndian.repeat(2));
    }

    @ParameterizedTest
    @CsvSource({
        "INT32, 3, 010203, ends within an element",
        "BYTES, 5, ffffffff61, ends within an element",
        "BYTES, 5, 01000000f6, not UTF-8",
        "INT32, 4, 0102, 2 bytes are left",
        "INT8, 1, 0102, no binary_data_size accounts",
        "INT8, 2, 0102, its shape",
        "INT7, 1, 01, the datatype"
    })
    void badBinaryDataIsRefusedWithItsCause(String datatype, int bytes, String hex, String cause) {
        create("{}");
        Http.Reply reply = infer("{'inputs':[" + input("x", datatype, bytes) + "]}", hex);
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.text()).contains(cause);
    }

    @Test
    void theVersionThatAnAnswerNamesCanBeAskedForUntilTheModelLearns() {
        create("{}");
        String request = "{'inputs':[{'name':'x','shape':[1],'datatype':'BYTES','data':['a']}]}";
        String versioned = "/v2/models/" + m + "/versions/"
                + infer(request, "").ok().path("model_version").asString();
        Supplier<List<Integer>> statuses = () -> List.of(
                http.get(versioned).status(),
                http.get(versioned + "/ready").status(),
                http.post(versioned + "/infer", request).status());
        assertThat(statuses.get()).containsOnly(200);
        http.lines(m + "/update", Rows.examples(0, 3)).ok();
        assertThat(statuses.get()).containsOnly(404);
        assertThat(http.get(versioned).text()).contains("at version 3");
    }
}
