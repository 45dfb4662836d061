import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** The mapper that most cases start from. It uses its key and its value again. */
public class Words extends Mapper<Object, Text, Text, IntWritable> {
  private final Text word = new Text();
  private final IntWritable length = new IntWritable();

  @Override
  protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
    for (String token : line.toString().split(" ")) {
      word.set(token);
      length.set(token.length());
      context.write(word, length);
    }
  }

  @SuppressWarnings("rawtypes")
  static Job job(String name, String input, Class<? extends Reducer> reducer, int reducers) throws IOException {
    Job job = Case.job(name, input, Words.class, Text.class, IntWritable.class, reducer);
    job.setNumReduceTasks(reducers);
    return job;
  }

  static Job sum(String name, String input, int reducers) throws IOException {
    return job(name, input, IntSumReducer.class, reducers);
  }
}
