import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Finds the highest temperature of each year, in lines such as {@code 1961,28.4}.
 *
 * <pre>
 * javac -classpath "$(hadoop classpath)" -d classes MaxTemperature.java && jar -cf max.jar -C classes .
 * hadoop fs -put temperatures.txt input
 * hadoop jar max.jar MaxTemperature
 * hadoop fs -cat 'output/*'
 * </pre>
 */
public class MaxTemperature {
  public static class ReadingMapper extends Mapper<LongWritable, Text, Text, DoubleWritable> {
    @Override
    public void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      context.write(new Text(fields[0]), new DoubleWritable(Double.parseDouble(fields[1])));
    }
  }

  public static class MaxReducer extends Reducer<Text, DoubleWritable, Text, DoubleWritable> {
    @Override
    public void reduce(Text year, Iterable<DoubleWritable> readings, Context context)
        throws IOException, InterruptedException {
      double highest = Double.NEGATIVE_INFINITY;
      for (DoubleWritable reading : readings) highest = Math.max(highest, reading.get());
      context.write(year, new DoubleWritable(highest));
    }
  }

  @SuppressWarnings("deprecation")
  public static void main(String[] args) throws Exception {
    Job job = new Job();
    job.setJobName("max temperature");
    job.setJarByClass(MaxTemperature.class);
    job.setMapperClass(ReadingMapper.class);
    job.setReducerClass(MaxReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(DoubleWritable.class);
    FileInputFormat.addInputPath(job, new Path("input"));
    FileOutputFormat.setOutputPath(job, new Path("output"));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
