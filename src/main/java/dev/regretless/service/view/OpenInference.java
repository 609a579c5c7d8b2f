package dev.regretless.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.regretless.service.PredictionService;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The answers of the Open Inference Protocol, which is served under {@code /v2}. */
public final class OpenInference {
    private static final String PLATFORM = "regretless";
    private static final String OUTPUT = "probability";
    private static final String DATATYPE = "FP64";

    private OpenInference() {}

    /** The server's name and release. */
    public record ServerMetadata(String name, String version, List<String> extensions) {
        public static ServerMetadata of(String version) {
            return new ServerMetadata(PLATFORM, version, List.of("binary_tensor_data"));
        }
    }

    /** The answer to a liveness probe. */
    public record ServerLive(boolean live) {}

    /** The answer to a readiness probe. */
    public record ServerReady(boolean ready) {}

    /** The answer to a readiness probe of one model. */
    public record ModelReady(String name, boolean ready) {}

    /** A model's tensors. It declares no inputs, because any field may be sent as one. */
    public record ModelMetadata(
            String name, String platform, List<TensorMetadata> inputs, List<TensorMetadata> outputs) {
        public static ModelMetadata of(String name) {
            return new ModelMetadata(
                    name, PLATFORM, List.of(), List.of(new TensorMetadata(OUTPUT, DATATYPE, List.of(-1))));
        }
    }

    /** A tensor's type and shape, in which -1 stands for any length. */
    public record TensorMetadata(String name, String datatype, List<Integer> shape) {}

    /** The probabilities of a request's rows. A request that had no id is given a random one. */
    public record Response(
            @JsonProperty("model_name") String modelName,
            @JsonProperty("model_version") String modelVersion,
            String id,
            List<Output> outputs) {
        public static Response of(String model, PredictionService.Inference inference) {
            double[] probabilities = inference.batch().probabilities();
            return new Response(
                    model,
                    Long.toString(inference.batch().version()),
                    inference.id() == null ? UUID.randomUUID().toString() : inference.id(),
                    List.of(new Output(
                            OUTPUT,
                            DATATYPE,
                            List.of(probabilities.length),
                            inference.binary() ? null : probabilities,
                            inference.binary()
                                    ? Map.of("binary_data_size", Double.BYTES * probabilities.length)
                                    : null)));
        }
    }

    /** A tensor with its values, or with the size of the binary data that follows the JSON. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Output(
            String name,
            String datatype,
            List<Integer> shape,
            double @Nullable [] data,
            @Nullable Map<String, Integer> parameters) {}

    /** The protocol's form of an error, which takes the place of a problem document. */
    public record Failure(String error) {}
}
