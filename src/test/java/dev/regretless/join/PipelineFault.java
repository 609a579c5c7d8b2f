package dev.regretless.join;

import java.util.SplittableRandom;

/** Ordinary trouble in a pipeline. Each begins at window {@link #FROM}, and is over by {@link #UNTIL}. */
enum PipelineFault implements FeedPipeline {
    /** The delivery of clicks falls behind over six windows, until it is three late. */
    CLICKS_DRIFT(
            true, true, (m, random) -> m.delivered += m.click ? Math.min(3, (m.happened - PipelineFault.FROM) / 2) : 0),
    CLICKS_STALL(
            true,
            true,
            (m, random) -> m.delivered = m.click ? Math.max(m.happened, PipelineFault.FROM + 4) : m.delivered),
    CLICKS_STALL_AND_STAY_LATE(true, true, (m, random) -> m.delivered += m.click ? 2.5 : 0),
    CLICKS_LATER_THAN_THE_LONGEST_WAIT(true, false, (m, random) -> m.delivered += m.click ? 9 : 0),
    HALF_THE_SENDERS_LATE(true, true, (m, random) -> m.delivered += m.click && m.sender < 2 ? 3 : 0),
    IMPRESSION_BACKLOG(
            true,
            true,
            (m, random) -> m.delivered = m.click ? m.delivered : Math.max(m.happened, PipelineFault.FROM + 4)),
    IMPRESSIONS_LATE(true, true, (m, random) -> m.delivered += m.click ? 0 : 3),
    HALF_THE_CLICKS_LOST(true, false, (m, random) -> m.copies = m.click && random.nextBoolean() ? 0 : 1),
    NINE_IN_TEN_CLICKS_LOST(true, false, (m, random) -> m.copies = m.click && random.nextInt(10) > 0 ? 0 : 1),
    ALL_CLICKS_LOST(true, false, (m, random) -> m.copies = m.click ? 0 : 1),
    HALF_THE_IMPRESSIONS_LOST(true, false, (m, random) -> m.copies = !m.click && random.nextBoolean() ? 0 : 1),
    CLICKS_REORDERED(true, true, (m, random) -> m.delivered += m.click ? random.nextDouble(4) : 0),
    CLICKS_SENT_EVERY_THREE_WINDOWS(
            true, true, (m, random) -> m.delivered = m.click ? 3 * Math.ceil(m.happened / 3) : m.delivered),

    /** From here on they cost no click, so there is nothing to show. */
    DUPLICATES(false, true, (m, random) -> m.copies = 1 + random.nextInt(3)),
    BOTH_FEEDS_JUMBLED(false, true, (m, random) -> m.delivered += random.nextDouble(0.3)),
    BOTH_FEEDS_IN_BATCHES(false, true, (m, random) -> m.delivered = Math.ceil(4 * m.happened + m.sender / 4.0) / 4),
    A_CLOCK_AHEAD(false, true, (m, random) -> m.clockError = m.sender == 0 ? 60 : 0),
    A_CLOCK_BEHIND(false, true, (m, random) -> m.clockError = m.sender == 0 ? -60 : 0),
    THE_CLICKS_CLOCK_AHEAD(false, true, (m, random) -> m.clockError = m.click ? 60 : 0),
    THE_CLICKS_CLOCK_BEHIND(false, true, (m, random) -> m.clockError = m.click ? -60 : 0);

    static final double FROM = 18;
    static final double UNTIL = 39;

    /** Whether it costs clicks or holds up learning, so that the status has to show it. */
    final boolean shows;

    /** Whether every event is still delivered, within the longest wait. */
    final boolean losesNothing;

    private final FeedPipeline effect;

    PipelineFault(boolean shows, boolean losesNothing, FeedPipeline effect) {
        this.shows = shows;
        this.losesNothing = losesNothing;
        this.effect = effect;
    }

    @Override
    public void carry(Message message, SplittableRandom random) {
        if (message.happened >= FROM && message.happened < UNTIL) {
            effect.carry(message, random);
        }
    }
}
