package dev.regretless.server.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.server.http.Problems;
import dev.regretless.service.view.ApiDocument;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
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

/** Serves the console, the OpenAPI document and its Swagger UI, and the servlet container's error page. */
@RestController
class PageController implements ErrorController {
    private final Problems problems;

    PageController(Problems problems) {
        this.problems = problems;
    }

    @RequestMapping("/error")
    void error(HttpServletRequest request, HttpServletResponse response) throws IOException {
        HttpStatus status = request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code
                ? HttpStatus.valueOf(code)
                : HttpStatus.NOT_FOUND;
        problems.handle(status, request, response);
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
    ApiDocument apiDocument() throws IOException {
        var options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        Map<String, Object> content =
                new Yaml(options).load(new ClassPathResource("openapi.yaml").getContentAsString(UTF_8));
        return new ApiDocument(content);
    }
}
