import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Iterator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.*;
import org.apache.hadoop.mapred.lib.LongSumReducer;
import org.apache.hadoop.mapred.lib.MultithreadedMapRunner;
import org.apache.hadoop.mapred.lib.TokenCountMapper;

/** Jobs of the mapred API. */
public final class OldApi {
  public static void run() throws Exception {
    JobConf job = job("old-combiner", "words", 3);
    job.setCombinerClass(LongSumReducer.class);
    Case.show(job);

    job = job("old-own-order", "words", 2);
    job.setCombinerClass(LongSumReducer.class);
    job.setOutputKeyComparatorClass(Orders.Reversed.class);
    Case.show(job);

    job = job("old-grouping", "words", 2);
    job.setPartitionerClass(InitialPartitioner.class);
    job.setOutputValueGroupingComparator(Orders.ByInitial.class);
    job.setReducerClass(FirstTwo.class);
    Case.show(job);

    job = job("old-threads", "words", 2);
    job.setMapRunnerClass(MultithreadedMapRunner.class);
    Case.show(job);

    job = job("old-surroundings", "few", 0);
    job.setMapperClass(Surroundings.class);
    job.set("mapreduce.job.cache.files", new URI(new File("few").toURI() + "#alias").toString());
    Case.show(job);
    System.out.println("the link stays: " + Files.isSymbolicLink(Paths.get("alias")));
  }

  private static JobConf job(String name, String input, int reducers) {
    JobConf job = new JobConf(Case.conf());
    job.setJobName(name);
    job.setMapperClass(TokenCountMapper.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    job.setNumReduceTasks(reducers);
    FileInputFormat.addInputPath(job, new Path(input));
    FileOutputFormat.setOutputPath(job, new Path(name));
    return job;
  }

  public static class InitialPartitioner extends MapReduceBase implements Partitioner<Text, LongWritable> {
    @Override
    public int getPartition(Text key, LongWritable value, int parts) {
      return key.charAt(0) % parts;
    }
  }

  /** Here the key stays the group's first. It also writes when it is closed. */
  public static class FirstTwo extends MapReduceBase implements Reducer<Text, LongWritable, Text, LongWritable> {
    private OutputCollector<Text, LongWritable> out;

    @Override
    public void reduce(
        Text key, Iterator<LongWritable> values, OutputCollector<Text, LongWritable> out, Reporter reporter)
        throws IOException {
      this.out = out;
      values.next();
      out.collect(key, values.next());
      reporter.incrCounter("own", "groups", 1);
    }

    @Override
    public void close() throws IOException {
      out.collect(new Text("closed"), null);
    }
  }

  /** Writes what a task can find out about itself. */
  public static class Surroundings extends MapReduceBase implements Mapper<LongWritable, Text, Object, Object> {
    private JobConf conf;

    @Override
    public void configure(JobConf conf) {
      this.conf = conf;
    }

    @Override
    public void map(LongWritable offset, Text line, OutputCollector<Object, Object> out, Reporter reporter)
        throws IOException {
      if (offset.get() == 0) {
        out.collect(new Path(conf.get("map.input.file")).getName(), conf.get("map.input.length"));
        out.collect(conf.get("mapred.task.id").replaceAll(".*_m", "m"), conf.get("mapred.task.partition"));
        out.collect(conf.get("mapred.task.is.map"), conf.get("mapreduce.job.maps"));
        out.collect(reporter.getInputSplit().getLength(), Files.readAllLines(Paths.get("alias")));
        Path side = new Path(FileOutputFormat.getWorkOutputPath(conf), "side");
        side.getFileSystem(conf).create(side).close();
      }
    }
  }
}
