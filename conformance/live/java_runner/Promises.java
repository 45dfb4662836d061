import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** What holds on Howdah and not in Hadoop's local runner. A broken promise is an AssertionError. */
public final class Promises {
  static String greeting = "unset";
  static final List<String> NAMES = new ArrayList<>();
  static int tasks;

  public static void run() throws Exception {
    staticsAreEachTasksOwn();
    valuesKeepTheirOrderThroughSpills();
    keysThatACombinerChangesAreSortedAgain();
    failuresLeaveNoOutput();
    aKilledJobLeavesNoOutput();
    aTaskThatWillNotStopLeavesNoOutput();
  }

  private static void expect(Object expected, Object found) {
    if (!expected.equals(found)) {
      throw new AssertionError("expected " + expected + ", found " + found);
    }
  }

  private static List<String> result(Job job) throws Exception {
    expect(true, job.waitForCompletion(false));
    return Files.readAllLines(Paths.get(job.getJobName(), "part-r-00000"));
  }

  private static void staticsAreEachTasksOwn() throws Exception {
    greeting = "hello";
    NAMES.add("main");
    Job job = Case.job("statics", "words", Statics.class, Text.class, IntWritable.class, IntSumReducer.class);
    expect(Arrays.asList("hello [main, task] 1 1\t3"), result(job));
    expect("0 [main]", tasks + " " + NAMES);

    // These classes are used again, since their fields can be put back.
    Elsewhere.setting = 7;
    job = Case.job("restored", "words", Restored.class, Text.class, IntWritable.class, IntSumReducer.class);
    job.getConfiguration().setInt("howdah.threads", 1);
    expect(Arrays.asList("first8 null\t3"), result(job));
  }

  public static class Restored extends Mapper<Object, Text, Text, IntWritable> {
    private static final Text WORD = new Text("first");
    private static Object made;

    @Override
    public void run(Context context) throws IOException, InterruptedException {
      WORD.set(WORD.toString() + ++Elsewhere.setting + " " + made);
      made = this;
      context.write(WORD, new IntWritable(1));
    }
  }

  static final class Elsewhere {
    static final IntWritable TASKS = new IntWritable();
    static int setting;
  }

  public static class Statics extends Mapper<Object, Text, Text, IntWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      NAMES.add("task");
      Elsewhere.TASKS.set(Elsewhere.TASKS.get() + 1);
      context.write(new Text(greeting + " " + NAMES + " " + ++tasks + " " + Elsewhere.TASKS), new IntWritable(1));
    }
  }

  private static void valuesKeepTheirOrderThroughSpills() throws Exception {
    for (boolean combines : new boolean[] {false, true}) {
      String name = "spills-" + combines;
      Job job = Case.job(name, "words", Serials.class, IntWritable.class, LongWritable.class, Rising.class);
      job.getConfiguration().set("howdah.memory", "512k");
      if (combines) {
        job.setCombinerClass(Reducer.class);
      }
      expect(5000, result(job).size());
      expect(150_000L, job.getCounters().findCounter(TaskCounter.REDUCE_INPUT_RECORDS).getValue());
      expect(true, job.getCounters().findCounter(TaskCounter.SPILLED_RECORDS).getValue() > 0);
    }
  }

  public static class Serials extends Mapper<Object, Text, IntWritable, LongWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      long first = 1_000_000L * context.getTaskAttemptID().getTaskID().getId();
      for (int n = 0; n < 50_000; n++) {
        context.write(new IntWritable(n * 7919 % 5000), new LongWritable(first + n));
      }
    }
  }

  public static class Rising extends Reducer<IntWritable, LongWritable, IntWritable, LongWritable> {
    @Override
    protected void reduce(IntWritable key, Iterable<LongWritable> serials, Context context)
        throws IOException, InterruptedException {
      long last = -1;
      for (LongWritable serial : serials) {
        expect(true, serial.get() > last);
        last = serial.get();
      }
      context.write(key, new LongWritable(last));
    }
  }

  private static void keysThatACombinerChangesAreSortedAgain() throws Exception {
    Job job = Words.sum("parity", "few", 1);
    job.setCombinerClass(Parity.class);
    expect(Arrays.asList("even\t4", "odd\t4"), result(job));
  }

  public static class Parity extends IntSumReducer<Text> {
    @Override
    public void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      super.reduce(new Text(key.charAt(0) % 2 == 0 ? "even" : "odd"), values, context);
    }
  }

  private static void failuresLeaveNoOutput() throws Exception {
    Job inMap = Words.sum("fails-in-map", "words", 2);
    inMap.setMapperClass(BadMapper.class);
    Job inOwnOrder = Words.sum("fails-in-own-order", "words", 2);
    inOwnOrder.setMapperClass(BadMapper.class);
    inOwnOrder.setSortComparatorClass(Orders.Reversed.class);
    Job inCombiner = Words.sum("fails-in-combiner", "words", 2);
    inCombiner.setCombinerClass(BadReducer.class);
    Job inReduce = Words.job("fails-in-reduce", "words", BadReducer.class, 3);
    for (Job job : Arrays.asList(inMap, inOwnOrder, inCombiner, inReduce)) {
      expect(false, job.waitForCompletion(false));
      expect(true, job.getStatus().getFailureInfo().contains("on purpose"));
      expectNoTraceOf(job);
    }
  }

  private static void expectNoTraceOf(Job job) {
    expect(0, new File(".").list((folder, name) -> name.contains(job.getJobName())).length);
  }

  public static class BadMapper extends Words {
    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      super.map(offset, line, context);
      if (context.getInputSplit().toString().contains("file1") && ((LongWritable) offset).get() > 0) {
        throw new IllegalStateException("on purpose");
      }
    }
  }

  public static class BadReducer extends IntSumReducer<Text> {
    @Override
    public void reduce(Text key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      super.reduce(key, values, context);
      if (key.toString().equals("z")) {
        throw new StackOverflowError("on purpose");
      }
    }
  }

  private static void aKilledJobLeavesNoOutput() throws Exception {
    Job job = Words.job("killed", "few", Stuck.class, 1);
    job.submit();
    awaitFile("stuck");
    expect(false, new File("killed").exists());
    job.killJob();
    expect(false, job.waitForCompletion(false));
    expect("KILLED", job.getJobState().name());
    expectNoTraceOf(job);
  }

  /** Says so in the file {@code stuck}, once it has written its records. */
  public static class Stuck extends IntSumReducer<Text> {
    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      new File("stuck").createNewFile();
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  private static void aTaskThatWillNotStopLeavesNoOutput() throws Exception {
    Job job = Words.job("deaf", "few", Deaf.class, 1);
    job.submit();
    awaitFile("listening");
    job.killJob();
    expect(false, job.waitForCompletion(false));
    new File("go on").createNewFile();
    awaitFile("written");
    expect(false, new File("deaf").exists());
  }

  /** Waits for a file, whatever interrupts it. */
  static void awaitFile(String name) {
    long deadline = System.nanoTime() + 60_000_000_000L;
    while (!new File(name).delete()) {
      expect(true, System.nanoTime() < deadline);
      Thread.interrupted();
      LockSupport.parkNanos(5_000_000);
    }
  }

  public static class Deaf extends Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    public void run(Context context) throws IOException {
      new File("listening").createNewFile();
      awaitFile("go on");
      FileSystem.get(context.getConfiguration()).create(new Path("deaf/late")).close();
      new File("written").createNewFile();
    }
  }

  /** A program whose JVM dies in the middle of a job. */
  public static final class Death {
    public static void run() throws Exception {
      Words.job("dies", "few", Halts.class, 1).waitForCompletion(false);
    }
  }

  public static class Halts extends IntSumReducer<Text> {
    @Override
    protected void cleanup(Context context) {
      Runtime.getRuntime().halt(9);
    }
  }
}
