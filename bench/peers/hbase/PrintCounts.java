import java.io.BufferedOutputStream;
import java.io.OutputStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** Prints each row of the table `wordcount` with its value. */
public class PrintCounts {
  public static void main(String[] args) throws Exception {
    try (Connection connection = ConnectionFactory.createConnection();
        OutputStream out = new BufferedOutputStream(System.out)) {
      for (Result row : connection.getTable(TableName.valueOf("wordcount")).getScanner(new Scan())) {
        out.write(row.getRow());
        out.write('\t');
        out.write(row.value());
        out.write('\n');
      }
    }
  }
}
