import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;

/** Fills a folder with seeded SequenceFiles, in which each common Writable is once a key and once a value. */
public class WriteSequenceFiles {
  private static final int RECORDS = 200;

  public static void main(String[] arguments) throws IOException {
    Random random = new Random(1);
    List<Supplier<Writable>> kinds =
        List.of(
            () -> new Text("海" + "ab".repeat(random.nextInt(100))),
            () -> new IntWritable(random.nextInt()),
            () -> new LongWritable(random.nextLong()),
            () -> new VIntWritable(random.nextInt() >> random.nextInt(32)),
            () -> new VLongWritable(random.nextLong() >> random.nextInt(64)),
            () -> new FloatWritable(random.nextInt(-9999, 9999) / 10f),
            () -> new DoubleWritable(random.nextInt(-9999, 9999) / Math.pow(10, random.nextInt(-6, 9))),
            () -> new BooleanWritable(random.nextBoolean()),
            () -> {
              byte[] bytes = new byte[random.nextInt(6)];
              random.nextBytes(bytes);
              return new BytesWritable(bytes);
            });

    Configuration conf = new Configuration();
    for (int i = 0; i < kinds.size(); i++) {
      Supplier<Writable> keys = kinds.get(i);
      Supplier<Writable> values = kinds.get((i + 1) % kinds.size());
      Class<?> keyClass = keys.get().getClass();
      Class<?> valueClass = values.get().getClass();
      Path path = new Path(arguments[0], keyClass.getSimpleName() + "-" + valueClass.getSimpleName());
      try (Writer writer =
          SequenceFile.createWriter(
              conf, Writer.file(path), Writer.keyClass(keyClass), Writer.valueClass(valueClass))) {
        for (int record = 0; record < RECORDS; record++) {
          writer.append(keys.get(), values.get());
        }
      }
    }
  }
}
