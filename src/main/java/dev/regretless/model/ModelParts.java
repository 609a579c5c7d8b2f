package dev.regretless.model;

import dev.regretless.input.InvalidInputException;
import dev.regretless.input.Refusal;
import dev.regretless.join.ClickJoin;
import dev.regretless.measure.Tally;
import dev.regretless.predict.ModelSettings;
import dev.regretless.state.BadStateException;
import dev.regretless.state.Section;
import dev.regretless.state.StateReader;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** A new model while its stored state is being loaded. A migration fills the parts that it has converted. */
public final class ModelParts {
    private final Model model;

    /** Fills the parts of a model. */
    public interface Loader {
        void load(ModelParts parts) throws IOException;
    }

    private ModelParts(Model model) {
        this.model = model;
    }

    /** Makes a model and loads it. {@code admit} may refuse the settings before anything large is allocated. */
    public static Model assemble(ModelSettings settings, Consumer<ModelSettings> admit, Loader loader)
            throws IOException {
        admit.accept(settings);
        var model = new Model(settings);
        try {
            loader.load(new ModelParts(model));
            model.feeds().configure();
            model.learners().forgetArms();
        } catch (IndexOutOfBoundsException | InvalidInputException | Refusal e) {
            throw new BadStateException("its content does not add up: " + e.getMessage());
        }
        model.publish();
        return model;
    }

    /** Loads all that {@link Model#write} wrote after the settings. */
    void readAll(StateReader in) throws IOException {
        for (Section.Binding section : model.sections()) {
            section.read(in);
        }
        join().readRows(in);
    }

    /** Loads the content of one section, which must have today's version. */
    public void read(Section section, StateReader in) throws IOException {
        model.sections().stream()
                .filter(today -> today.section().equals(section))
                .findAny()
                .orElseThrow(() -> new IllegalStateException(section + " has changed, and needs a migration"))
                .loader()
                .load(in);
    }

    public ModelSettings settings() {
        return model.learners().settings();
    }

    public Pipeline serving() {
        return model.learners().serving();
    }

    /** Adds an empty challenger. */
    public Challenger addChallenger(String name, Map<?, ?> document) throws BadStateException {
        return model.learners()
                .challengers()
                .addStored(name, document, model.learners().settings());
    }

    public Tally tally() {
        return model.learners().meters().tally();
    }

    public ClickJoin join() {
        return model.feeds().join();
    }
}
