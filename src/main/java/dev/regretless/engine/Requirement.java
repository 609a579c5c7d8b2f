package dev.regretless.engine;

import dev.regretless.input.Options;
import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.measure.ArmStanding;
import dev.regretless.measure.Contest;
import dev.regretless.model.ChallengerStatus;
import dev.regretless.model.ModelStatus;

/** What a promotion may require of its challenger. */
public enum Requirement {
    /** A lower log loss. */
    BETTER,
    /** More earnings for each unit, in a live test. */
    EARNS_MORE;

    void check(ChallengerStatus challenger, ModelStatus model) {
        if (challenger.refusedRows() > 0) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "the kinds or crosses of challenger " + challenger.name() + " would have refused "
                            + challenger.refusedRows() + " rows, with the requests that had them");
        }
        Contest.Verdict verdict =
                this == BETTER ? challenger.standing().verdict() : earningsOf(challenger.name(), model);
        if (verdict != Contest.Verdict.BETTER) {
            throw new Refusal(
                    Reason.CONFLICT,
                    "the verdict on " + (this == BETTER ? "" : "the earnings of ") + "challenger " + challenger.name()
                            + " is " + Options.spelling(verdict) + ", not better");
        }
    }

    private static Contest.Verdict earningsOf(String name, ModelStatus model) {
        ArmStanding arm = model.arms().stream()
                .filter(it -> it.name().equals(name))
                .findAny()
                .orElseThrow(() ->
                        new Refusal(Reason.CONFLICT, "challenger " + name + " has no share, so it earns nothing"));
        if (arm.splitFault() != null) {
            throw new Refusal(Reason.CONFLICT, arm.splitFault());
        }
        return arm.verdict();
    }
}
