package dev.regretless.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.cli.client.ServiceClient;
import dev.regretless.feature.Example;
import dev.regretless.format.FileRows;
import dev.regretless.format.Format;
import dev.regretless.format.Json;
import dev.regretless.predict.ModelSettings;
import dev.regretless.server.wire.SummaryView;
import dev.regretless.settings.Options;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Sends the rows of files to a model of a running service, in order and in batches. */
public final class Upload implements RowSource.Sink {
    private static final int BATCH_ROWS = 2000;
    private static final int BATCH_CHARS = 2 << 20;

    private final ServiceClient service;
    private final String model;
    private final Example row = new Example();
    private final StringBuilder batch = new StringBuilder();
    private Format format = Format.JSONL;
    private String query = "";
    private int rows;
    private long sent;

    public Upload(ServiceClient service, String model) {
        this.service = service;
        this.model = model;
    }

    /**
     * Creates the model from settings as the user gave them. The service fills in the defaults, since it may be at a
     * format level whose keys and defaults are not this release's.
     */
    public void create(Map<?, ?> settings) throws IOException, InterruptedException {
        service.send("PUT", model, settings);
    }

    /** Returns the model's summary, which covers all that it has ever been sent. */
    public Outcome send(RowSource source) throws IOException, InterruptedException {
        var settings = ModelSettings.parse(
                Json.object(service.get(model).path("settings").toString().getBytes(UTF_8)));
        query = source.ignored().isEmpty()
                ? ""
                : "?ignore=" + URLEncoder.encode(String.join(",", source.ignored()), UTF_8);
        try {
            source.read(List.of(settings), this);
            flush();
        } catch (IOException e) {
            throw new IOException(e.getMessage() + " (the service has acknowledged the first " + sent + " rows)", e);
        }
        // Asking for the regret makes the service solve it, so that the summary has current figures.
        service.get(model + "/regret");
        SummaryView summary = new JsonMapper().treeToValue(service.get(model), SummaryView.class);
        return new Outcome(Options.spelling(settings.type()), summary, Map.of());
    }

    @Override
    public Example blank() {
        return row;
    }

    @Override
    public void accept(Example read, FileRows from) throws IOException, InterruptedException {
        if (from.sourceFormat() != format || rows == BATCH_ROWS || batch.length() > BATCH_CHARS) {
            flush();
        }
        format = from.sourceFormat();
        batch.append(from.source()).append('\n');
        rows++;
    }

    private void flush() throws IOException, InterruptedException {
        if (rows > 0) {
            service.send("POST", model + "/update" + query, format.mediaType(), batch.toString());
        }
        sent += rows;
        rows = 0;
        batch.setLength(0);
    }
}
