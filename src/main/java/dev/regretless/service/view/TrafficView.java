package dev.regretless.service.view;

import java.util.List;

/** The requests that this process has answered for one model since it started. */
public record TrafficView(
        long predictions,
        long rejected,
        long predictRequests,
        List<Bucket> predictLatency,
        int followers,
        long weightsBytes,
        long weightsCopies) {
    /** How many requests took at most this long. */
    public record Bucket(double seconds, long requests) {}
}
