package dev.regretless.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.springframework.boot.webmvc.error.ErrorController;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** The console's page, the OpenAPI document with its own, and the container's error page. */
@RestController
class PageController implements ErrorController {
    @RequestMapping("/error")
    void error(HttpServletRequest request) {
        var status = HttpStatus.valueOf(
                request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code ? code : 404);
        throw new HttpFault(
                status,
                status == HttpStatus.REQUEST_TIMEOUT ? "the body stopped before its end" : status.getReasonPhrase());
    }

    @GetMapping(path = "/", produces = "text/html;charset=UTF-8")
    Resource console() {
        return new ClassPathResource("static/console/index.html");
    }

    @GetMapping("/swagger-ui.html")
    ResponseEntity<Void> apiPage() {
        return ResponseEntity.status(HttpStatus.FOUND)
                .location(URI.create("openapi/index.html"))
                .build();
    }

    @GetMapping("/v3/api-docs")
    Map<String, Object> apiDocument() throws IOException {
        var options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        return new Yaml(options).load(new ClassPathResource("openapi.yaml").getContentAsString(UTF_8));
    }
}
