package dev.regretless.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.regretless.cli.client.PatientCalls;
import dev.regretless.feature.EventTimes;
import dev.regretless.feature.Example;
import dev.regretless.format.json.Json;
import dev.regretless.format.row.FileRows;
import dev.regretless.format.row.Format;
import dev.regretless.format.row.ReadOptions;
import dev.regretless.format.row.RowKind;
import dev.regretless.input.Options;
import dev.regretless.predict.ModelSettings;
import dev.regretless.service.view.SummaryView;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Sends the rows of files to a model of a running service, in order and in batches. */
public final class Upload implements RowSource.Sink {
    private static final int BATCH_ROWS = 2000;
    private static final int BATCH_CHARS = 2 << 20;

    private final PatientCalls service;
    private final String model;
    private final Example row = new Example();
    private final StringBuilder batch = new StringBuilder();
    private Format format = Format.JSONL;
    private final Map<String, @Nullable String> query = new TreeMap<>();
    private EventTimes times = EventTimes.USUAL;
    private int rows;
    private long sent;
    private long repeats;

    public Upload(PatientCalls service, String model) {
        this.service = service;
        this.model = model;
    }

    /** Creates the model from settings as the user gave them. The service fills in its own defaults. */
    public void create(Map<?, ?> settings) throws IOException, InterruptedException {
        service.send("PUT", model, settings);
    }

    /** Returns the model's summary, which covers all that it has ever been sent. */
    public Outcome send(List<InputFile> files, FileOptions reading, PrintWriter messages)
            throws IOException, InterruptedException {
        Map<?, ?> stored =
                Json.object(service.get(model).path("settings").toString().getBytes(UTF_8));

        var settings = ModelSettings.parse(stored);
        String time = reading.time();
        if (time != null && !settings.features().declares(time)) {
            settings = settings.ignoring(List.of(time));
        }
        var source = new RowSource(reading, List.of(settings), messages);
        times = source.times();
        // A table's rows go as events. Other rows go as they are, so the service needs the options too.
        query.putAll(reading.options().columns());
        query.put("ignore", reading.ignored().isEmpty() ? null : String.join(",", reading.ignored()));
        query.put("time", time);
        try {
            source.read(files, RowKind.EXAMPLE, ReadOptions.Context.NONE, List.of(), this);
            flush();
        } catch (IOException e) {
            throw new IOException(e.getMessage() + " (the service has acknowledged the first " + sent + " rows)", e);
        }
        if (repeats > 0) {
            source.warn(repeats + " rows were dropped, because their id had come before");
        }
        // Asking for the regret makes the service solve it, so that the summary has current figures.
        service.get(model + "/regret");
        SummaryView summary = new JsonMapper().treeToValue(service.get(model), SummaryView.class);
        return new Outcome(
                Options.spelling(settings.type()),
                new Outcome.Result(summary, 0, null, null, null, null, null, null, null),
                Map.of());
    }

    @Override
    public Example blank() {
        return row;
    }

    @Override
    public void accept(Example read, OpenFile file) throws IOException, InterruptedException {
        if (!read.labelled()) {
            return;
        }
        FileRows from = file.rows();
        if (from.sourceFormat() != format || rows == BATCH_ROWS || batch.length() > BATCH_CHARS) {
            flush();
        }
        format = from.sourceFormat();
        batch.append(from.source(read)).append('\n');
        rows++;
    }

    private void flush() throws IOException, InterruptedException {
        query.put("timeFormat", times.format());
        var options = new StringJoiner("&", "?", "").setEmptyValue("");
        query.entrySet().stream()
                .filter(it -> it.getValue() != null)
                .forEach(it -> options.add(it.getKey() + "=" + URLEncoder.encode(it.getValue(), UTF_8)));
        if (rows > 0) {
            repeats += service.send("POST", model + "/update" + options, format.mediaType(), batch.toString())
                    .path("duplicates")
                    .asLong(0);
        }
        sent += rows;
        rows = 0;
        batch.setLength(0);
    }
}
