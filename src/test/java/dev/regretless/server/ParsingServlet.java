package dev.regretless.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * The benchmark's yardstick: it only runs a streaming parser over the body. It has a context of its
 * own, with no filter.
 */
@Component
@ConditionalOnProperty("benchmark.servlet")
class ParsingServlet implements ApplicationListener<WebServerInitializedEvent> {
    @Override
    public void onApplicationEvent(WebServerInitializedEvent event) {
        Context context = ((TomcatWebServer) event.getWebServer()).getTomcat().addContext("/benchmark", null);
        var factory = new JsonFactory();
        Tomcat.addServlet(context, "parse", new HttpServlet() {
                    @Override
                    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
                        int characters = 0;
                        try (JsonParser json = factory.createParser(
                                ObjectReadContext.empty(),
                                request.getInputStream().readNBytes(request.getContentLength()))) {
                            while (json.nextToken() != null) {
                                characters += json.getStringLength();
                            }
                        }
                        response.setContentType("application/json");
                        response.getOutputStream().write(("{\"characters\":" + characters + "}").getBytes(UTF_8));
                    }
                })
                .addMapping("/parse");
    }
}
