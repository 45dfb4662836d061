import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RunningJob;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Runs jobs in the working folder, and prints what must be the same on Hadoop and on Howdah. */
@SuppressWarnings("rawtypes")
public final class Case {
  /** The other standard counters depend on the paths, the machine, or what had to be spilled. */
  private static final String COMPARED =
      "(Map|Combine|Reduce) (in|out)put (records|groups|bytes|materialized bytes)|Reduce shuffle bytes|Shuffled Maps ?";

  private static final int SHOWN_BYTES = 200;

  public static void main(String[] families) throws Exception {
    Files.createDirectories(Paths.get("words"));
    Random random = new Random(8);
    for (int file = 0; file < 3; file++) {
      List<String> lines = new ArrayList<>();
      while (lines.size() < 400 - file) {
        lines.add(Stream.generate(() -> word(random)).limit(8).collect(Collectors.joining(" ")));
      }
      Files.write(Paths.get("words", "file" + file), lines);
    }
    Files.write(Paths.get("few"), "b a c a b a\nd b\n".getBytes());
    Files.write(Paths.get("empty"), new byte[0]);
    for (String family : families) {
      Class.forName(family).getMethod("run").invoke(null);
    }
  }

  private static String word(Random random) {
    return Integer.toString(random.nextInt(1 + random.nextInt(2000)), 36) + (random.nextInt(9) == 0 ? "\u00e9" : "");
  }

  static Configuration conf() {
    Configuration conf = new Configuration();
    conf.set("fs.defaultFS", "file:///");
    conf.setInt("mapreduce.task.io.sort.mb", 4);
    conf.setInt("mapreduce.client.progressmonitor.pollinterval", 5);
    conf.setInt("mapreduce.client.completion.pollinterval", 5);
    return conf;
  }

  /** A job of the mapreduce API, whose output folder has its name. */
  static Job job(
      String name, String input, Class<? extends Mapper> mapper, Class key, Class value,
      Class<? extends Reducer> reducer)
      throws IOException {
    Job job = Job.getInstance(conf(), name);
    job.setMapperClass(mapper);
    job.setReducerClass(reducer);
    job.setOutputKeyClass(key);
    job.setOutputValueClass(value);
    FileInputFormat.addInputPath(job, new Path(input));
    FileOutputFormat.setOutputPath(job, new Path(name));
    return job;
  }

  static void show(Job job) throws Exception {
    boolean succeeded = job.waitForCompletion(false);
    show(job.getJobName(), succeeded, job.getCounters());
  }

  static void show(JobConf conf) throws Exception {
    RunningJob job = new JobClient(conf).submitJob(conf);
    job.waitForCompletion();
    show(conf.getJobName(), job.isSuccessful(), new Counters(job.getCounters()));
  }

  private static void show(String name, boolean succeeded, Counters counters) throws IOException {
    System.out.println("== " + name + (succeeded ? "" : " failed"));
    if (!succeeded) {
      return;
    }
    List<String> totals = new ArrayList<>();
    for (CounterGroup group : counters) {
      for (Counter counter : group) {
        boolean isOwn = !group.getName().startsWith("org.apache.") && !group.getName().equals("Shuffle Errors");
        if (isOwn || counter.getDisplayName().matches(COMPARED)) {
          totals.add(counter.getDisplayName().trim() + "=" + counter.getValue());
        }
      }
    }
    System.out.println(String.join(", ", totals));
    if (!Files.exists(Paths.get(name))) {
      return;
    }
    try (Stream<java.nio.file.Path> files = Files.walk(Paths.get(name))) {
      for (java.nio.file.Path file : files.filter(Files::isRegularFile).sorted().collect(Collectors.toList())) {
        if (!file.toString().endsWith(".crc")) {
          byte[] bytes = Files.readAllBytes(file);
          String text = new String(bytes, StandardCharsets.ISO_8859_1).replace('\n', '|').replaceAll("[^\t -~]", "?");
          String shown = bytes.length > SHOWN_BYTES ? bytes.length + " bytes, " + MD5Hash.digest(bytes) : text;
          System.out.println((file + ": " + shown).trim());
        }
      }
    }
  }
}
