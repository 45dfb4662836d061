import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Each year's highest reading, from lines of {@code year,temperature}. */
public class MaxTemperature extends Configured implements Tool {
  public static class Parse extends Mapper<LongWritable, Text, Text, DoubleWritable> {
    private final Text year = new Text();
    private final DoubleWritable degrees = new DoubleWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String fields = line.toString();
      int comma = fields.indexOf(',');
      year.set(line.getBytes(), 0, comma);
      degrees.set(Double.parseDouble(fields.substring(comma + 1)));
      context.write(year, degrees);
    }
  }

  public static class Highest extends Reducer<Text, DoubleWritable, Text, DoubleWritable> {
    @Override
    protected void reduce(Text year, Iterable<DoubleWritable> readings, Context context)
        throws IOException, InterruptedException {
      double highest = Double.NEGATIVE_INFINITY;
      for (DoubleWritable reading : readings) {
        highest = Math.max(highest, reading.get());
      }
      context.write(year, new DoubleWritable(highest));
    }
  }

  @Override
  public int run(String[] arguments) throws Exception {
    Job job = Job.getInstance(getConf(), "maxtemp");
    job.setMapperClass(Parse.class);
    job.setCombinerClass(Highest.class);
    job.setReducerClass(Highest.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(DoubleWritable.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new MaxTemperature(), arguments));
  }
}
