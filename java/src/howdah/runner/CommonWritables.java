package howdah.runner;

import java.nio.ByteBuffer;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** Moves the commonest keys and values in one step, where their own methods go byte by byte through streams. */
final class CommonWritables {
  /** The most that {@link #write} writes: a text whose length takes one byte. */
  static final int MOST_BYTES = 128;

  private CommonWritables() {}

  /** Returns the length of what it wrote, or 0 if the object has to write itself. */
  static int write(Writable object, ByteBuffer bytes, int at) {
    Class<?> type = object.getClass();
    if (type == Text.class && ((Text) object).getLength() < MOST_BYTES) {
      int length = ((Text) object).getLength();
      bytes.put(at, (byte) length);
      System.arraycopy(((Text) object).getBytes(), 0, bytes.array(), at + 1, length);
      return 1 + length;
    } else if (type == IntWritable.class) {
      bytes.putInt(at, ((IntWritable) object).get());
      return Integer.BYTES;
    } else if (type == LongWritable.class) {
      bytes.putLong(at, ((LongWritable) object).get());
      return Long.BYTES;
    } else if (type == DoubleWritable.class) {
      bytes.putLong(at, Double.doubleToLongBits(((DoubleWritable) object).get()));
      return Long.BYTES;
    }
    return 0;
  }

  /** Returns false if the object has to read itself. */
  static boolean read(Writable object, ByteBuffer bytes, int at) {
    Class<?> type = object.getClass();
    if (type == Text.class && bytes.get(at) >= 0) {
      ((Text) object).set(bytes.array(), at + 1, bytes.get(at));
    } else if (type == IntWritable.class) {
      ((IntWritable) object).set(bytes.getInt(at));
    } else if (type == LongWritable.class) {
      ((LongWritable) object).set(bytes.getLong(at));
    } else if (type == DoubleWritable.class) {
      ((DoubleWritable) object).set(bytes.getDouble(at));
    } else {
      return false;
    }
    return true;
  }
}
