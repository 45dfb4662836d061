import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.mapreduce.TableReducer;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.GenericOptionsParser;

/** Counts words into a table that exists, with a combiner: WordCountTable [-D KEY=VALUE]... IN TABLE. */
public class WordCountTable {
  private static final byte[] FAMILY = Bytes.toBytes("content");
  private static final byte[] QUALIFIER = Bytes.toBytes("count");

  public static class Words extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final Text word = new Text();
    private final LongWritable one = new LongWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context out) throws IOException, InterruptedException {
      for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
        word.set(words.nextToken());
        out.write(word, one);
      }
    }
  }

  public static class Totals extends TableReducer<Text, LongWritable, NullWritable> {
    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context out)
        throws IOException, InterruptedException {
      long total = 0;
      for (LongWritable count : counts) {
        total += count.get();
      }
      Put put = new Put(word.copyBytes()).addColumn(FAMILY, QUALIFIER, Bytes.toBytes(Long.toString(total)));
      out.write(NullWritable.get(), put);
    }
  }

  public static void main(String[] all) throws Exception {
    Configuration conf = HBaseConfiguration.create();
    String[] args = new GenericOptionsParser(conf, all).getRemainingArgs();
    Job job = Job.getInstance(conf, "wordcount-table");
    FileInputFormat.addInputPath(job, new Path(args[0]));
    job.setMapperClass(Words.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(LongWritable.class);
    TableMapReduceUtil.initTableReducerJob(args[1], Totals.class, job, null, null, null, null, false);
    job.setNumReduceTasks(3);
    System.exit(job.waitForCompletion(false) ? 0 : 1);
  }
}
