package dev.regretless.join;

import java.util.SplittableRandom;

/** What lies between the ad servers and the service. It may delay, lose, repeat or misdate each event. */
interface FeedPipeline {
    FeedPipeline CLEAN = (event, random) -> {};

    /** An impression or a click on its way. Times are in windows since the start. */
    final class Message {
        final boolean click;
        final double happened;

        /** One of four, which sends both an impression and its click. */
        final int sender;

        double delivered;
        double clockError;
        int copies = 1;

        Message(boolean click, double happened, int sender) {
            this.click = click;
            this.happened = happened;
            this.sender = sender;
            this.delivered = happened;
        }
    }

    void carry(Message message, SplittableRandom random);
}
