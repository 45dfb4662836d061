import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** Key classes, comparators, grouping and partitioners. */
public final class Orders {
  public static void run() throws Exception {
    Class<?>[] keys = {
      Text.class, BytesWritable.class, ByteWritable.class, ShortWritable.class, IntWritable.class, LongWritable.class,
      VIntWritable.class, VLongWritable.class, FloatWritable.class, DoubleWritable.class, BooleanWritable.class,
      NullWritable.class, MD5Hash.class, Pair.class
    };
    for (Class<?> key : keys) {
      Case.show(keyed(key.getSimpleName(), key));
    }
    Job job = keyed("decreasing", LongWritable.class);
    job.setSortComparatorClass(LongWritable.DecreasingComparator.class);
    Case.show(job);

    job = Words.sum("own-comparator", "words", 3);
    job.setSortComparatorClass(Reversed.class);
    job.getConfiguration().setBoolean("mapreduce.map.output.compress", true);
    Case.show(job);

    job = Words.job("grouping", "words", KeysOfGroup.class, 2);
    job.setGroupingComparatorClass(ByInitial.class);
    job.setPartitionerClass(InitialPartitioner.class);
    Case.show(job);

    job = Words.job("grouping-in-own-order", "words", KeysOfGroup.class, 1);
    job.setSortComparatorClass(Reversed.class);
    job.setGroupingComparatorClass(ByInitial.class);
    Case.show(job);

    job = Words.sum("partition-by-value", "words", 5);
    job.setPartitionerClass(ValuePartitioner.class);
    Case.show(job);

    job = Words.sum("illegal-partition", "words", 2);
    job.setPartitionerClass(ValuePartitioner.class);
    Case.show(job);

    job = Words.sum("one-reducer-asks-no-partitioner", "few", 1);
    job.setPartitionerClass(ValuePartitioner.class);
    Case.show(job);

    job = Words.sum("wrong-key-class", "few", 1);
    job.setMapOutputKeyClass(LongWritable.class);
    Case.show(job);

    Case.show(Case.job("large-values", "few", Blobs.class, Text.class, Blob.class, BlobSums.class));
  }

  private static Job keyed(String name, Class<?> key) throws IOException {
    Job job = Case.job(name, "words/file0", Keys.class, key, IntWritable.class, IntSumReducer.class);
    job.setNumReduceTasks(2);
    return job;
  }

  /** Writes keys of the job's class, with its extremes. */
  public static class Keys extends Mapper<Object, Text, Writable, IntWritable> {
    private static final long[] EDGES = {0, -1, 1, 127, 128, -113, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 31};
    private static final double[] ODD = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, -Double.MAX_VALUE};

    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      int hash = line.hashCode() & Integer.MAX_VALUE;
      long number = hash % 3 == 0 ? EDGES[hash / 3 % EDGES.length] : hash * 0x9e3779b97f4a7c15L >> hash % 64;
      double real = hash % 3 == 0 ? ODD[hash / 3 % ODD.length] : number / 7.0;
      byte[] bytes = new byte[hash % 11 == 0 ? 120 + hash % 200 : hash % 4];
      Arrays.fill(bytes, (byte) EDGES[hash / 4 % 5]);
      Writable[] keys = {
        new Text(bytes), new BytesWritable(bytes), new ByteWritable((byte) number), new ShortWritable((short) number),
        new IntWritable((int) number), new LongWritable(number), new VIntWritable((int) number),
        new VLongWritable(number), new FloatWritable((float) real), new DoubleWritable(real),
        new BooleanWritable(number < 0), NullWritable.get(), MD5Hash.digest(bytes), new Pair(hash % 5, number)
      };
      for (Writable key : keys) {
        if (key.getClass() == context.getMapOutputKeyClass()) {
          context.write(key, new IntWritable(hash % 100));
        }
      }
    }
  }

  public static class Pair implements WritableComparable<Pair> {
    private int first;
    private long second;

    public Pair() {}

    Pair(int first, long second) {
      this.first = first;
      this.second = second;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(second);
      out.writeInt(first);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      second = in.readLong();
      first = in.readInt();
    }

    @Override
    public int compareTo(Pair other) {
      return first == other.first ? Long.compare(other.second, second) : first - other.first;
    }

    @Override
    public int hashCode() {
      return first;
    }

    @Override
    public String toString() {
      return first + "," + second;
    }
  }

  /** A subclass of a comparator that Howdah knows is not that comparator. */
  public static class Reversed extends Text.Comparator {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return super.compare(b, bStart, bLength, a, aStart, aLength);
    }
  }

  public static class ByInitial extends WritableComparator {
    public ByInitial() {
      super(Text.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Text) a).charAt(0) - ((Text) b).charAt(0);
    }
  }

  public static class InitialPartitioner extends Partitioner<Text, IntWritable> {
    @Override
    public int getPartition(Text key, IntWritable value, int parts) {
      return key.charAt(0) % parts;
    }
  }

  public static class ValuePartitioner extends Partitioner<Text, IntWritable> {
    @Override
    public int getPartition(Text key, IntWritable value, int parts) {
      return value.get();
    }
  }

  /** The key changes as the values go by. */
  public static class KeysOfGroup extends Reducer<Text, IntWritable, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      StringBuilder seen = new StringBuilder(key.toString());
      values.forEach(value -> seen.append(' ').append(key));
      context.write(key, new Text(seen.toString()));
    }
  }

  /** Has no length of its own, and takes its DataInput and DataOutput for streams. */
  public static class Blob implements Writable {
    byte[] bytes;

    @Override
    public void write(DataOutput out) throws IOException {
      ((OutputStream) out).write(bytes);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      bytes = new byte[((InputStream) in).available()];
      in.readFully(bytes);
    }
  }

  public static class Blobs extends Mapper<Object, Text, Text, Blob> {
    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      for (int size : new int[] {0, 1, 127, 128, 8191, 16383, 16384, 70_000, 1 << 21}) {
        Blob blob = new Blob();
        blob.bytes = new byte[size];
        new java.util.Random(size).nextBytes(blob.bytes);
        context.write(new Text("size " + size % 3), blob);
      }
    }
  }

  public static class BlobSums extends Reducer<Text, Blob, Text, LongWritable> {
    @Override
    protected void reduce(Text key, Iterable<Blob> blobs, Context context) throws IOException, InterruptedException {
      long sum = 0;
      for (Blob blob : blobs) {
        sum += Arrays.hashCode(blob.bytes);
      }
      context.write(key, new LongWritable(sum));
    }
  }
}
