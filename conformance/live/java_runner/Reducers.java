import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Iterator;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** Combiners, the objects that a reducer is given, and where its records go. */
public final class Reducers {
  public static void run() throws Exception {
    Job job = Words.sum("combiner", "words", 3);
    job.setCombinerClass(CountingSum.class);
    Case.show(job);

    job = Words.sum("combiner-with-empty-partitions", "few", 7);
    job.setCombinerClass(CountingSum.class);
    Case.show(job);

    job = Words.sum("combiner-changes-keys", "words", 3);
    job.setCombinerClass(Initials.class);
    Case.show(job);

    job = Words.sum("combiner-groups", "words", 2);
    job.setCombinerClass(IntSumReducer.class);
    job.setCombinerKeyGroupingComparatorClass(Orders.ByInitial.class);
    Case.show(job);

    job = Words.sum("combiner-stops-early", "words", 2);
    job.setCombinerClass(FirstKey.class);
    Case.show(job);

    job = Words.sum("combiner-in-own-order", "words", 2);
    job.setCombinerClass(CountingSum.class);
    job.setSortComparatorClass(Orders.Reversed.class);
    Case.show(job);

    Case.show(Words.job("reuse", "few", Reuse.class, 1));
    Case.show(Words.job("spoilt-keys", "words", Spoiler.class, 1));
    Case.show(Words.job("mark", "words", Twice.class, 1));
    Case.show(Words.job("reducer-stops-early", "words", FirstKey.class, 2));
    Case.show(Words.sum("no-reducers", "words", 0));
    Case.show(Words.sum("empty-file", "empty", 2));
    Files.createDirectory(Paths.get("nothing"));
    Case.show(Words.sum("no-maps", "nothing", 1));

    job = Words.sum("threads", "words", 2);
    job.setMapperClass(MultithreadedMapper.class);
    MultithreadedMapper.setMapperClass(job, Words.class);
    Case.show(job);

    job = Words.job("named-outputs", "few", BySize.class, 2);
    LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
    Case.show(job);

    job = Words.sum("no-output", "few", 1);
    job.setOutputFormatClass(NullOutputFormat.class);
    Case.show(job);
  }

  enum Calls {
    SETUP,
    CLEANUP
  }

  public static class CountingSum extends IntSumReducer<Text> {
    @Override
    protected void setup(Context context) {
      context.getCounter(Calls.SETUP).increment(1);
    }

    @Override
    protected void cleanup(Context context) {
      context.getCounter(Calls.CLEANUP).increment(1);
    }
  }

  /** Its keys stay in order, and in the partitions of the old ones. */
  public static class Initials extends IntSumReducer<Text> {
    @Override
    public void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      super.reduce(new Text(key.toString().substring(0, 1)), values, context);
    }
  }

  public static class FirstKey extends Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      context.nextKey();
      context.write(context.getCurrentKey(), context.getValues().iterator().next());
    }
  }

  /** Spoils the objects that it is given, leaves values unread, and goes over them a second time. */
  public static class Reuse extends Reducer<Text, IntWritable, Text, Text> {
    private Object lastKey;
    private Object lastValue;

    @Override
    protected void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      Iterator<IntWritable> each = values.iterator();
      IntWritable value = each.next();
      String seen = (key == lastKey) + " " + (value == lastValue);
      lastKey = key;
      lastValue = value;
      key.set("spoilt");
      value.set(-1);
      seen += each.hasNext() ? " " + each.next() : "";
      context.write(key, new Text(seen + " " + values.iterator().hasNext()));
    }
  }

  /** Each value brings its key back. */
  public static class Spoiler extends Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    protected void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      for (IntWritable value : values) {
        context.write(key, value);
        key.clear();
        value.set(0);
      }
    }
  }

  /** Marks its place after some of the values. */
  public static class Twice extends Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    protected void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      MarkableIterator<IntWritable> each = new MarkableIterator<>(values.iterator());
      int sum = 0;
      while (sum < 7 && each.hasNext()) {
        sum += each.next().get();
      }
      each.mark();
      while (each.hasNext()) {
        sum += each.next().get();
      }
      each.reset();
      while (each.hasNext()) {
        sum += 1000 * each.next().get();
      }
      context.write(key, new IntWritable(sum));
    }
  }

  public static class BySize extends Reducer<Text, IntWritable, Text, IntWritable> {
    private MultipleOutputs<Text, IntWritable> outputs;

    @Override
    protected void setup(Context context) {
      outputs = new MultipleOutputs<>(context);
    }

    @Override
    protected void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      for (IntWritable value : values) {
        outputs.write(key, value, "size=" + value + "/words");
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      outputs.close();
    }
  }
}
