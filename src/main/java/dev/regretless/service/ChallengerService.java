package dev.regretless.service;

import dev.regretless.engine.LiveModel;
import dev.regretless.input.Names;
import dev.regretless.input.Options;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.measure.Contest;
import dev.regretless.model.ChallengerStatus;
import dev.regretless.model.ModelStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Adds, reads, removes and promotes challengers: learners that train beside a model's own and serve nothing. */
public final class ChallengerService {
    private final ServiceMeters meters;

    public ChallengerService(ServiceMeters meters) {
        this.meters = meters;
    }

    public List<ChallengerStatus> list(LiveModel model) {
        return model.model().status().challengers();
    }

    public ChallengerStatus read(LiveModel model, String name) {
        return find(model.model().status(), name);
    }

    private static ChallengerStatus find(ModelStatus status, String name) {
        return status.challenger(name)
                .orElseThrow(() -> new Refusal(Reason.NOT_FOUND, "there is no challenger " + UserText.quote(name)));
    }

    /** Adds a challenger. Returns false if it exists already with the same settings. */
    public boolean add(LiveModel model, String name, Map<?, ?> settings) {
        boolean added = model.addChallenger(name, settings).accepted() > 0;
        meters.partsChanged();
        return added;
    }

    public void remove(LiveModel model, String name) {
        model.removeChallenger(name);
        meters.partsChanged();
    }

    /**
     * Makes a challenger the serving learner, after taking a snapshot to which the promotion can be rolled back.
     *
     * @param onlyIfBetter whether it is refused unless that is the challenger's verdict
     */
    public ModelReport.Serving promote(LiveModel model, String name, boolean onlyIfBetter) throws IOException {
        ChallengerStatus challenger = find(model.currentStatus(), Names.checked(name));
        Contest.Verdict verdict = challenger.standing().verdict();
        if (onlyIfBetter && challenger.refusedRows() > 0) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "the kinds or crosses of challenger " + name + " would have refused " + challenger.refusedRows()
                            + " rows, with the requests that had them");
        }
        if (onlyIfBetter && verdict != Contest.Verdict.BETTER) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "the verdict on challenger " + name + " is " + Options.spelling(verdict) + ", not better");
        }
        model.promote(name);
        meters.partsChanged();
        return ModelReport.Serving.of(model);
    }
}
