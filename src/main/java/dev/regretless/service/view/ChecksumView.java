package dev.regretless.service.view;

import dev.regretless.engine.LiveModel;

/**
 * A model's checksums at one version.
 *
 * @param checksum covers what predictions depend on
 * @param stateChecksum covers all that replicas must share
 */
public record ChecksumView(long version, String checksum, String stateChecksum) {
    public static ChecksumView of(LiveModel.Checksums checksums) {
        return new ChecksumView(checksums.version(), checksums.checksum(), checksums.stateChecksum());
    }
}
