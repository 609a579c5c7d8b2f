package dev.regretless.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.support.Http;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class OpenApiTest extends SharedService {
    private JsonNode document;

    /** Each operation by its method and path. */
    static Map<String, JsonNode> operations(JsonNode document) {
        var operations = new LinkedHashMap<String, JsonNode>();
        document.path("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (!method.equals("parameters")) {
                        operations.put(method.toUpperCase(Locale.ROOT) + " " + path, operation);
                    }
                }));
        return operations;
    }

    @BeforeEach
    void fetch() {
        document = http.get("/v3/api-docs").ok();
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref")
                ? document.requiredAt(node.path("$ref").asString().substring(1))
                : node;
    }

    @Test
    void everyControllersRouteIsDescribed() throws ClassNotFoundException {
        var scanner = new ClassPathScanningCandidateComponentProvider(false);
        scanner.addIncludeFilter(new AnnotationTypeFilter(RestController.class));
        var routes = new ArrayList<String>();
        for (BeanDefinition bean : scanner.findCandidateComponents("dev.regretless")) {
            Class<?> type = Class.forName(bean.getBeanClassName());
            RequestMapping base = type.getAnnotation(RequestMapping.class);
            Stream.of(type.getDeclaredMethods())
                    .map(method -> AnnotatedElementUtils.findMergedAnnotation(method, RequestMapping.class))
                    .filter(own -> own != null && base != null)
                    .forEach(own -> routes.add(
                            own.method()[0] + " " + base.value()[0] + (own.path().length == 0 ? "" : own.path()[0])));
        }
        assertThat(routes)
                .hasSizeGreaterThan(25)
                .isSubsetOf(operations(document).keySet());
    }

    @Test
    void everyOperationTakesItsExampleAndAnswersAsItsSchemaSays() {
        Map<String, JsonNode> operations = operations(document);
        List<String> last = List.of("promote", "removeChallenger", "rollback", "uploadState", "deleteModel");
        create(resolve(document.at("/components/schemas/Settings"))
                .path("example")
                .toString());
        operations.entrySet().stream()
                .sorted(Comparator.comparingInt(
                        it -> last.indexOf(it.getValue().path("operationId").asString())))
                .forEach(it -> {
                    Http.Reply reply = call(it.getKey(), it.getValue());
                    assertThat(reply.status())
                            .as("%s: %s", it.getKey(), reply.text())
                            .isBetween(200, 204);
                    checkAnswer(
                            it.getKey(),
                            it.getValue().path("responses").required(Integer.toString(reply.status())),
                            reply);
                });
        checkAnswer("a problem", document.at("/components/responses/Problem"), http.post(m + "/predict", "{}"));
    }

    private Http.Reply call(String route, JsonNode operation) {
        String id = operation.path("operationId").asString();
        String snapshot = id.matches("rollback|uploadState|downloadSnapshot")
                ? http.post(m + "/snapshots", "").ok().path("id").asString()
                : "";
        String[] parts = route.replace("{model}", m)
                .replace("{challenger}", "c")
                .replace("{version}", route.contains("{version}") ? Long.toString(http.version(m)) : "")
                .replace("{id}", snapshot)
                .replace("{field}", "ad")
                .split(" ");
        JsonNode json = operation.at("/requestBody/content/application~1json");
        String example = json.isMissingNode()
                ? ""
                : json.path("example")
                        .asOptional()
                        .orElse(resolve(json.path("schema")).path("example"))
                        .toString();
        if (id.matches("getChallenger|removeChallenger|promote")) {
            http.put(
                            m + "/challengers/c",
                            document.at("/components/schemas/ChallengerSettings/example")
                                    .toString())
                    .ok();
            http.lines(m + "/update", Rows.examples(id.length() * 100, id.length() * 100 + 50))
                    .ok();
        }
        return switch (id) {
            case "uploadState" ->
                http.send(
                        "PUT",
                        parts[1],
                        "application/octet-stream",
                        http.get(m + "/snapshots/" + snapshot).bytes());
            case "rollback" -> http.post(parts[1], "{'snapshot':'%s'}", snapshot);
            default -> http.send(parts[0], parts[1], example);
        };
    }

    private void checkAnswer(String where, JsonNode response, Http.Reply reply) {
        resolve(response).path("content").forEachEntry((type, content) -> {
            assertThat(reply.headers()
                            .firstValue("Content-Type")
                            .orElseThrow()
                            .replace("vnd.spring-boot.actuator.v3+", ""))
                    .as(where)
                    .startsWith(type);
            if (type.endsWith("json")) {
                check(where, content.path("schema"), reply.json());
            }
        });
    }

    /** Stricter than JSON Schema: a member that the document does not name is a fault too. */
    private void check(String where, JsonNode reference, JsonNode value) {
        JsonNode schema = resolve(reference);
        boolean fits = value.isNull()
                ? schema.path("nullable").asBoolean(false)
                : switch (schema.path("type").asString("any")) {
                    case "object" -> value.isObject();
                    case "array" -> value.isArray();
                    case "string" -> value.isString();
                    case "boolean" -> value.isBoolean();
                    case "integer" -> value.isIntegralNumber();
                    default -> value.isNumber();
                };
        assertThat(fits).as("%s is %s", where, value).isTrue();
        if (value.isArray()) {
            value.forEach(member -> check(where + "[]", schema.path("items"), member));
        } else if (value.isObject()) {
            schema.path("required").forEach(name -> value.required(name.asString()));
            value.forEachEntry((name, member) -> check(
                    where + "." + name,
                    schema.has("additionalProperties")
                            ? schema.path("additionalProperties")
                            : schema.path("properties").required(name),
                    member));
        }
    }

    @Test
    void nothingThatAReleaseDescribedHasGoneOrChanged() throws IOException {
        try (Stream<Path> releases = Files.list(Path.of("src/test/resources/released"))) {
            for (Path release : releases.toList()) {
                JsonNode old = new JsonMapper().readTree(release.resolve("openapi.json"));
                // A member that callers had to send may become optional, as the label did when counts came.
                Stream<String> promised = facts("", old).filter(fact -> !fact.contains("/schemas/Example/required="));
                assertThat(facts("", document)).containsAll(promised.toList());
                assertThat(facts("", document)
                                .filter(fact -> fact.matches(".*Request/required.*")
                                        && !old.at(fact.substring(0, fact.indexOf("/required")))
                                                .isMissingNode()))
                        .isSubsetOf(facts("", old).toList());
            }
        }
    }

    private static Stream<String> facts(String path, JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream()
                    .filter(member -> !member.getKey().matches("description|summary|example|info"))
                    .flatMap(member -> facts(path + "/" + member.getKey(), member.getValue()));
        }
        return node.isArray()
                ? node.valueStream().flatMap(member -> facts(path, member))
                : Stream.of(path + "=" + node);
    }
}
