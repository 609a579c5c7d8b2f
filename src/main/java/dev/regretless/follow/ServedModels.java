package dev.regretless.follow;

import dev.regretless.input.Reason;
import dev.regretless.input.Refusal;
import dev.regretless.input.UserText;
import dev.regretless.predict.ServingState;
import java.util.concurrent.CompletableFuture;

/** All the models that this process serves. */
public interface ServedModels {
    /**
     * Returns the model to pass to a use case. Look it up anew for each request, since a model that is deleted and
     * created again may be another object.
     *
     * @throws Refusal if there is no such model, or the models are still being loaded
     */
    ServedModel find(String name);

    /** Whether the model that a follower's cursor is from is known to have been deleted. */
    boolean hasDeleted(Cursor cursor);

    /**
     * Returns the model that a follower is to copy. A copy that is from no model that this deployment has had, as after
     * the loss of its storage, is worth more than a model that is missing or has yet to learn. The follower keeps it on
     * a refusal.
     */
    default ServedModel findToFollow(String name, Cursor held) {
        try {
            ServedModel model = find(name);
            try (ServingState state = model.acquire()) {
                if (model.isOriginOf(held) || state.predictor().isWarm() || hasDeleted(held)) {
                    return model;
                }
            }
        } catch (Refusal refusal) {
            if (refusal.reason() != Reason.NOT_FOUND || held.stamp() == Cursor.ANY || hasDeleted(held)) {
                throw refusal;
            }
        }
        throw new Refusal(
                Reason.CONFLICT,
                "the follower's copy is from another deployment, and this one has no warm model " + UserText.quote(name)
                        + " to replace it");
    }

    /** Completes once the models have been loaded, or fails if they never can be. */
    CompletableFuture<Void> ready();

    /** Refuses while the models are being loaded. */
    void requireReady();

    /** Whether this pod has lost touch with the log while another has not, so that traffic should go there. */
    default boolean isCutOff() {
        return false;
    }
}
