package dev.regretless.format.text;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/** Reads a channel from a place of its own, so that one thread can read it several times at once. It leaves it open. */
public final class ChannelInput extends BlockInput {
    private final SeekableByteChannel channel;
    private long position;

    public ChannelInput(SeekableByteChannel channel) {
        this.channel = channel;
    }

    public long position() {
        return position;
    }

    public void seek(long place) {
        position = place;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = channel.position(position).read(ByteBuffer.wrap(into, offset, length));
        position += Math.max(0, count);
        return count;
    }
}
