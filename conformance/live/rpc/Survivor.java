import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Writes and reads on many threads while the server is killed and started again. It prints a line after every 300
 * writes, and ends with its input. Each write gives all of a row's cells, in two families, the row's next number. So a
 * reader must find one number in a row, and none lower than was acknowledged before it asked.
 */
public class Survivor {
    static final int WRITERS = 4, ROWS = 10, CELLS = 6;
    static final byte[][] FAMILIES = {Bytes.toBytes("a"), Bytes.toBytes("b")};
    static final TableName NAME = TableName.valueOf("survivor");
    static final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS * ROWS);
    static final AtomicLong writes = new AtomicLong();
    static volatile boolean isOver;

    public static void main(String[] args) throws Exception {
        Configuration conf = HBaseConfiguration.create();
        conf.setInt("hbase.client.pause", 10);
        conf.setInt("hbase.client.retries.number", 100);
        conf.setInt("hbase.ipc.client.failed.servers.expiry", 20);
        Connection connection = ConnectionFactory.createConnection(conf);
        TableDescriptorBuilder schema = TableDescriptorBuilder.newBuilder(NAME);
        for (byte[] family : FAMILIES) schema.setColumnFamily(ColumnFamilyDescriptorBuilder.of(family));
        connection.getAdmin().createTable(schema.build(), new byte[][] {Bytes.toBytes(15)});

        List<Thread> threads = new ArrayList<>();
        for (int n = 0; n < WRITERS + 2; n++) {
            int own = n;
            Table table = connection.getTable(NAME);
            threads.add(new Thread(() -> {
                try {
                    for (long round = 1; !isOver; round++) {
                        if (own < WRITERS) write(table, own, round);
                        else read(table, own == WRITERS);
                        if (own == 0 && round % 5 == 0) connection.getAdmin().flush(NAME);
                    }
                } catch (Throwable error) {
                    error.printStackTrace();
                    System.exit(1);
                }
            }));
        }
        threads.forEach(Thread::start);
        System.in.read();
        isOver = true;
        for (Thread thread : threads) thread.join();
        read(connection.getTable(NAME), true);
        System.exit(0);
    }

    static void write(Table table, int writer, long number) throws Exception {
        List<Put> puts = new ArrayList<>();
        for (int row = writer; row < WRITERS * ROWS; row += WRITERS) {
            Put put = new Put(Bytes.toBytes(row));
            byte[] value = Arrays.copyOf(Bytes.toBytes(number), 2000);
            for (int cell = 0; cell < CELLS; cell++) put.addColumn(FAMILIES[cell % 2], Bytes.toBytes(cell), value);
            puts.add(put);
        }
        if (writer % 2 == 0) table.put(puts);
        for (Put put : puts) {
            if (writer % 2 == 1) table.put(put);
            acknowledged.set(Bytes.toInt(put.getRow()), number);
            if (writes.incrementAndGet() % 300 == 0) System.out.println("written");
        }
    }

    static void read(Table table, boolean scans) throws Exception {
        long[] least = new long[WRITERS * ROWS], found = new long[least.length];
        Arrays.setAll(least, acknowledged::get);
        List<Result> rows = new ArrayList<>();
        if (scans) table.getScanner(new Scan().setCaching(7)).forEach(rows::add);
        else for (int row = 0; row < least.length; row++) rows.add(table.get(new Get(Bytes.toBytes(row))));
        for (Result row : rows) {
            if (row.isEmpty()) continue;
            long[] numbers = row.listCells().stream().mapToLong(cell -> Bytes.toLong(CellUtil.cloneValue(cell))).distinct().toArray();
            if (row.size() != CELLS || numbers.length != 1) throw new AssertionError("a torn row: " + row);
            found[Bytes.toInt(row.getRow())] = numbers[0];
        }
        for (int row = 0; row < least.length; row++) {
            if (found[row] < least[row]) throw new AssertionError("row " + row + " has " + found[row] + ", not " + least[row]);
        }
    }
}
