import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.mapreduce.TableMapper;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Reads the table `wordcount` into HFiles in `hfiles`, with HBase's helpers. It compiles on both of its APIs. */
public class TableToHFiles {
  public static class Copy extends TableMapper<ImmutableBytesWritable, Put> {
    @Override
    protected void map(ImmutableBytesWritable key, Result row, Context out) throws IOException, InterruptedException {
      out.write(key, new Put(row.getRow()).add(row.rawCells()[0]));
    }
  }

  public static void main(String[] args) throws Exception {
    Configuration conf = HBaseConfiguration.create();
    Job job = Job.getInstance(conf);
    TableName name = TableName.valueOf("wordcount");
    TableMapReduceUtil.initTableMapperJob(name, new Scan(), Copy.class, ImmutableBytesWritable.class, Put.class, job);
    try (Connection connection = ConnectionFactory.createConnection(conf)) {
      HFileOutputFormat2.configureIncrementalLoad(job, connection.getTable(name), connection.getRegionLocator(name));
    }
    FileOutputFormat.setOutputPath(job, new Path("hfiles"));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
