import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Copies IN to OUT, and throws or waits at a line that tells it to. */
public class Trouble {
  public static class Obey extends Mapper<Object, Text, Text, Text> {
    @Override
    protected void map(Object offset, Text line, Context out) throws IOException, InterruptedException {
      out.write(line, line);
      if (line.toString().equals("throw")) throw new IllegalStateException("told to");
      if (line.toString().equals("wait")) {
        System.out.println("waiting");
        Thread.sleep(60_000);
        System.out.println("still alive");
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Trouble.class);
    job.setMapperClass(Obey.class);
    job.setNumReduceTasks(0);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
