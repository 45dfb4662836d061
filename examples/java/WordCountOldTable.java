import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HColumnDescriptor;
import org.apache.hadoop.hbase.HTableDescriptor;
import org.apache.hadoop.hbase.client.HBaseAdmin;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.mapreduce.TableOutputFormat;
import org.apache.hadoop.hbase.mapreduce.TableReducer;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * Replaces the table {@code wordcount} with one that has a row for each word, on HBase's 1.x API.
 *
 * <pre>
 * howdah link "$HADOOP_HOME" --java --hbase 1
 * javac -classpath "$(hbase classpath)" -d classes WordCountOldTable.java && jar -cf table.jar -C classes .
 * hadoop jar table.jar WordCountOldTable input
 * echo "scan 'wordcount'" | hbase shell
 * </pre>
 */
@SuppressWarnings("deprecation")
public class WordCountOldTable {
  private static final String TABLE = "wordcount";

  public static class TokenizerMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
    private static final IntWritable ONE = new IntWritable(1);
    private final Text word = new Text();

    @Override
    public void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      StringTokenizer words = new StringTokenizer(line.toString());
      while (words.hasMoreTokens()) {
        word.set(words.nextToken());
        context.write(word, ONE);
      }
    }
  }

  public static class SumReducer extends TableReducer<Text, IntWritable, NullWritable> {
    @Override
    public void reduce(Text word, Iterable<IntWritable> counts, Context context)
        throws IOException, InterruptedException {
      int sum = 0;
      for (IntWritable count : counts) sum += count.get();
      Put put = new Put(Bytes.toBytes(word.toString()));
      put.add(Bytes.toBytes("content"), Bytes.toBytes("count"), Bytes.toBytes(String.valueOf(sum)));
      context.write(NullWritable.get(), put);
    }
  }

  private static void recreateTable(Configuration conf) throws IOException {
    HTableDescriptor table = new HTableDescriptor(TABLE);
    table.addFamily(new HColumnDescriptor("content"));
    HBaseAdmin admin = new HBaseAdmin(conf);
    if (admin.tableExists(TABLE)) {
      admin.disableTable(TABLE);
      admin.deleteTable(TABLE);
    }
    admin.createTable(table);
    admin.close();
  }

  public static void main(String[] args) throws Exception {
    recreateTable(HBaseConfiguration.create());
    Configuration conf = new Configuration();
    conf.set(TableOutputFormat.OUTPUT_TABLE, TABLE);
    Job job = new Job(conf, "word count into a table");
    job.setJarByClass(WordCountOldTable.class);
    job.setMapperClass(TokenizerMapper.class);
    job.setReducerClass(SumReducer.class);
    job.setNumReduceTasks(3);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(IntWritable.class);
    job.setOutputFormatClass(TableOutputFormat.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
