package howdah.runner;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/** Serialises records into batches, laid out as {@code crates/mapreduce/src/external} says, and sends them. */
final class RecordSender extends OutputStream {
  private static final int BATCH_BYTES = 60 << 10;

  final Link link;

  /** The size of the keys and values so far, and what Hadoop's files would add to that for their lengths. */
  long bytes;

  long lengthBytes;

  private byte[] batch = new byte[2 * BATCH_BYTES];
  private ByteBuffer view = ByteBuffer.wrap(batch);
  private int end = Link.HEADER;

  /** Some classes cast their DataOutput to a stream, as Hadoop's is one. This one takes no locks. */
  private final DataOutputStream data =
      new DataOutputStream(this) {
        @Override
        public void write(int b) {
          RecordSender.this.write(b);
        }

        @Override
        public void write(byte[] source, int from, int length) {
          RecordSender.this.write(source, from, length);
        }
      };

  RecordSender(Link link) {
    this.link = link;
  }

  void send(Writable key, Writable value, int partition) throws IOException {
    int start = end;
    try {
      writeVarint(partition);
      int keyStart = end;
      append(key);
      int keyLength = end - keyStart;
      write(0);
      int valueStart = end;
      append(value);
      int valueLength = end - valueStart;
      if ((keyLength | valueLength) < 0x80) {
        batch[valueStart - 1] = (byte) valueLength;
        lengthBytes += 2;
      } else {
        insertLength(valueStart, valueLength);
        lengthBytes += WritableUtils.getVIntSize(keyLength) + WritableUtils.getVIntSize(valueLength);
      }
      bytes += keyLength + valueLength;
      start = end;
    } finally {
      // A mapper may catch what a value throws, and go on.
      end = start;
    }
    if (end >= BATCH_BYTES) {
      sendBatch();
    }
  }

  private void append(Writable object) throws IOException {
    reserve(CommonWritables.MOST_BYTES);
    int length = CommonWritables.write(object, view, end);
    end += length;
    if (length == 0) {
      object.write(data);
    }
  }

  /** Sends the rest, and returns the number of records that the shuffle spilled. */
  long finish() throws IOException {
    if (end > Link.HEADER) {
      sendBatch();
    }
    sendBatch();
    return Long.parseLong(link.reply().get(0));
  }

  private void sendBatch() throws IOException {
    link.sendFrame(batch, end);
    end = Link.HEADER;
  }

  /** Moves a value to make room for a length of more than the one byte that was left for it. */
  private void insertLength(int valueStart, int length) {
    int more = (31 - Integer.numberOfLeadingZeros(length | 1)) / 7;
    reserve(more);
    System.arraycopy(batch, valueStart, batch, valueStart + more, length);
    end = valueStart - 1;
    writeVarint(length);
    end += length;
  }

  private void writeVarint(int number) {
    for (; number >= 0x80; number >>>= 7) {
      write(number | 0x80);
    }
    write(number);
  }

  @Override
  public void write(int b) {
    reserve(1);
    batch[end++] = (byte) b;
  }

  @Override
  public void write(byte[] source, int from, int length) {
    reserve(length);
    System.arraycopy(source, from, batch, end, length);
    end += length;
  }

  private void reserve(int length) {
    if (length > batch.length - end) {
      int needed = Math.addExact(end, length);
      batch = Arrays.copyOf(batch, Math.max(needed, needed + needed / 2));
      view = ByteBuffer.wrap(batch);
    }
  }
}
