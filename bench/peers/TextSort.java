import java.io.IOException;
import java.util.Arrays;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler.SplitSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Sorts lines, in total order over the parts. */
public class TextSort extends Configured implements Tool {
  private static final int SAMPLE_LINES = 10_000;

  public static class LineAsKey extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  /** Gives each reducer a sampled range. Hadoop refuses equal boundaries, so a very common line costs reducers. */
  private static void partitionByRange(Job job) throws IOException, InterruptedException {
    Object[] sample = new SplitSampler<Text, Text>(SAMPLE_LINES).getSample(new KeyValueTextInputFormat(), job);
    Arrays.sort(sample);
    SortedSet<Object> boundaries = new TreeSet<>();
    for (int part = 1; part < job.getNumReduceTasks(); part++) {
      boundaries.add(sample[part * sample.length / job.getNumReduceTasks()]);
    }

    Configuration conf = job.getConfiguration();
    Path file = new Path(conf.get("hadoop.tmp.dir"), "boundaries");
    try (Writer writer =
        SequenceFile.createWriter(
            conf, Writer.file(file), Writer.keyClass(Text.class), Writer.valueClass(NullWritable.class))) {
      for (Object boundary : boundaries) {
        writer.append(boundary, NullWritable.get());
      }
    }
    TotalOrderPartitioner.setPartitionFile(conf, file);
    job.setPartitionerClass(TotalOrderPartitioner.class);
    job.setNumReduceTasks(boundaries.size() + 1);
  }

  @Override
  public int run(String[] arguments) throws Exception {
    Job job = Job.getInstance(getConf(), "sort");
    job.setMapperClass(LineAsKey.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    partitionByRange(job);
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new TextSort(), arguments));
  }
}
