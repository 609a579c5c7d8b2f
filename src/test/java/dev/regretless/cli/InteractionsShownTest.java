package dev.regretless.cli;

import static dev.regretless.support.GivenInteractions.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.regretless.cli.replay.FileOptions;
import dev.regretless.cli.replay.InputFile;
import dev.regretless.cli.replay.LearnerRun;
import dev.regretless.cli.replay.Outcome;
import dev.regretless.cli.replay.Plan;
import dev.regretless.cli.replay.Replay;
import dev.regretless.cli.replay.Report;
import dev.regretless.cli.replay.Tables;
import dev.regretless.feature.Crosses;
import dev.regretless.feature.Features;
import dev.regretless.feature.Tags;
import dev.regretless.format.row.Format;
import dev.regretless.learn.Interactions;
import dev.regretless.model.Model;
import dev.regretless.support.GivenInteractions;
import dev.regretless.support.Rows;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class InteractionsShownTest {
    @Test
    void aReplayShowsThemByNameInItsJsonItsTableAndItsReport(@TempDir Path directory)
            throws IOException, InterruptedException {
        Features crossed = Rows.read(Rows.settings("{}"), Format.CSV, "click,site,hour\n1,a,b")
                .get(0)
                .features();
        new Crosses(List.of(List.of("hour", "site"))).append(crossed);
        var found = new Interactions(
                List.of(new Interactions.Cross(field("<b>user</b>"), field("item"), 3200, 0.0481)),
                new Interactions.Factors(
                        true, 8, 70, List.of(field("item"), Tags.field(crossed.tag(2)), 0x1a2b3c48), 0.0062),
                new Interactions.Recency(
                        List.of(
                                new Interactions.Cross(field("item"), field("item"), 900, 0.0031),
                                new Interactions.Cross(field("<b>user</b>"), field("item"), 1900, 0.0012)),
                        90));
        Path log = Files.writeString(
                directory.resolve("log.csv"), "click,<b>User</b>,Item,site,hour" + "\n1,u,i,s,h\n0,v,j,s,h".repeat(20));
        var plan =
                new Plan(InputFile.all(List.of(log.toString())), List.of(), false, null, null, null, null, false, true);
        var run = new LearnerRun("ftrl", new Model(GivenInteractions.settings(found)));
        var replay = new Replay(plan, FileOptions.DEFAULT, List.of(run), new PrintWriter(new StringWriter()));
        replay.run(null);
        List<Outcome> outcomes = replay.outcomes();

        assertThat(new JsonMapper().readTree(Outcome.json(outcomes)).path("interactions"))
                .hasToString(Rows.json("{'crosses':[{'fields':['<b>User</b>','Item'],'foundAt':3200,'gain':0.0481}],"
                        + "'factors':{'active':true,'rank':8,'features':70,"
                        + "'fields':['Item','site x hour','(unknown field 1a2b3c48)'],'gain':0.0062},"
                        + "'recency':{'active':true,'tracks':[{'fields':['Item'],'foundAt':900"
                        + ",'gain':0.0031},"
                        + "{'fields':['<b>User</b>','Item'],'foundAt':1900,'gain':0.0012}]"
                        + ",'histories':90,'gain':0.0043}}"));
        assertThat(Tables.text(outcomes))
                .containsPattern("<b>User</b> x Item \\(nats\\) +0.048100")
                .containsPattern("recency of Item \\(nats\\) +0.003100")
                .containsPattern("factors \\(nats\\) +0.006200");
        assertThat(new Report(List.of("log.csv"), replay, outcomes).html())
                .contains(
                        "User&lt;/b&gt; x Item</td><td>0.048100</td><td>3,200",
                        "Recency of Item</td><td>0.003100</td><td>900",
                        "Factors of rank 8 over Item, site x hour")
                .doesNotContain("<b>");
    }
}
