package howdah.runner;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Reads a reducer's keys and values straight from the array behind their buffer, which takes a lock for each byte. It
 * does not advance that buffer, so it serves only those who reset it for each object.
 */
public final class UnlockedSerialization extends WritableSerialization {
  private static final String SERIALIZATIONS = CommonConfigurationKeysPublic.IO_SERIALIZATIONS_KEY;

  /** Has this take the place of Hadoop's own serialization for Writables while {@code make} runs. */
  static <T> T during(Configuration conf, Callable<T> make) throws Exception {
    String configured = conf.get(SERIALIZATIONS, "");
    conf.set(
        SERIALIZATIONS,
        configured.replace(WritableSerialization.class.getName(), UnlockedSerialization.class.getName()));
    try {
      return make.call();
    } finally {
      conf.set(SERIALIZATIONS, configured);
    }
  }

  @Override
  public Deserializer<Writable> getDeserializer(Class<Writable> type) {
    return new Reader(type, getConf());
  }

  static final class Reader extends InputStream implements Deserializer<Writable> {
    private final DataInputStream data = new DataInputStream(this);
    private final Class<Writable> type;
    private final Configuration conf;
    private DataInputBuffer buffer;
    private byte[] bytes;
    private ByteBuffer view;
    private int at;
    private int end;

    Reader(Class<Writable> type, Configuration conf) {
      this.type = type;
      this.conf = conf;
    }

    @Override
    public void open(InputStream buffer) {
      this.buffer = (DataInputBuffer) buffer;
    }

    @Override
    public Writable deserialize(Writable reused) throws IOException {
      Writable object = reused == null ? ReflectionUtils.newInstance(type, conf) : reused;
      fill(object, buffer.getData(), buffer.getPosition(), buffer.getLength() - buffer.getPosition());
      return object;
    }

    void fill(Writable object, byte[] source, int start, int length) throws IOException {
      if (bytes != source) {
        bytes = source;
        view = ByteBuffer.wrap(source);
      }
      if (!CommonWritables.read(object, view, start)) {
        at = start;
        end = start + length;
        object.readFields(data);
      }
    }

    @Override
    public int read() {
      return at < end ? bytes[at++] & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int from, int wanted) {
      if (at == end) {
        return -1;
      }
      int length = Math.min(wanted, end - at);
      System.arraycopy(bytes, at, target, from, length);
      at += length;
      return length;
    }

    @Override
    public int available() {
      return end - at;
    }

    @Override
    public void close() {}
  }
}
