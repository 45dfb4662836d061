import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Ycsb SERVER_PID wide|small ROWS THREADS SECONDS PHASE...: YCSB's workloads through the stock client.
 *
 * <p>A wide row has ten values of 100 bytes, and a small one has one of 16. Keys are hashed, and are asked for by Zipf's
 * law. The threads share one connection. Four load, each with a BufferedMutator.
 * Each phase prints its name, operations a second, the server's CPU in
 * microseconds for each, the median and the 99th percentile in microseconds, and the server's resident megabytes.
 * Every row that is read is checked. With -Drate=N, the threads together make at most N operations a second.
 */
public class Ycsb {
    static final byte[] FAMILY = Bytes.toBytes("f");
    static final int LOADERS = 4;
    static final double THETA = 0.99;

    static Connection connection;
    static TableName name;
    static Path server;
    static int rows, threads, valueSize;
    static byte[][] fields;
    static double zeta, eta;
    static final AtomicLong next = new AtomicLong();

    public static void main(String[] args) throws Exception {
        server = Path.of("/proc", args[0]);
        name = TableName.valueOf(args[1]);
        fields = new byte[args[1].equals("wide") ? 10 : 1][];
        Arrays.setAll(fields, n -> Bytes.toBytes("field" + n));
        valueSize = fields.length == 1 ? 16 : 100;
        rows = Integer.parseInt(args[2]);
        threads = Integer.parseInt(args[3]);
        double seconds = Double.parseDouble(args[4]);
        for (int n = 1; n <= rows; n++) zeta += Math.pow(n, -THETA);
        eta = (1 - Math.pow(2.0 / rows, 1 - THETA)) / (1 - (1 + Math.pow(0.5, THETA)) / zeta);
        next.set(rows);

        connection = ConnectionFactory.createConnection();
        for (String phase : Arrays.asList(args).subList(5, args.length)) {
            switch (phase) {
                case "load" -> load();
                case "settle" -> settle();
                default -> measure(phase, threads, () -> run(phase.charAt(0), seconds));
            }
        }
        connection.close();
    }

    static void load() throws Exception {
        byte[][] splits = {Bytes.toBytes("user3"), Bytes.toBytes("user5"), Bytes.toBytes("user7")};
        connection.getAdmin().createTable(TableDescriptorBuilder.newBuilder(name).setDurability(Durability.FSYNC_WAL)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY)).build(), splits);
        next.set(0);
        measure("load", LOADERS, () -> {
            Times times = new Times();
            try (BufferedMutator mutator = connection.getBufferedMutator(name)) {
                for (long n; (n = next.getAndIncrement()) < rows; times.count++) mutator.mutate(insert(n));
            }
            return times;
        });
        next.set(rows);
    }

    /** Flushes, waits until the server has been idle for a second, and reads all rows, which fills its cache. */
    static void settle() throws Exception {
        connection.getAdmin().flush(name);
        for (long before = -1_000_000; cpuMicros() - before > 100_000; Thread.sleep(1000)) before = cpuMicros();
        long found = 0;
        try (ResultScanner scanner = connection.getTable(name).getScanner(new Scan())) {
            for (Result row; (row = scanner.next()) != null; found++) check(row);
        }
        if (found < rows) throw new AssertionError("only " + found + " rows");
    }

    static Times run(char workload, double seconds) throws Exception {
        Table table = connection.getTable(name);
        ThreadLocalRandom random = ThreadLocalRandom.current();
        Times times = new Times();
        long start = System.nanoTime(), interval = (long) (1e9 * threads / Integer.getInteger("rate", Integer.MAX_VALUE));
        for (long now = start; now - start < seconds * 1e9; now = System.nanoTime()) {
            // M is for soaking: A with whole rows written, E, increments, and scanners that are left open.
            char kind = workload == 'M' ? "AAAEI".charAt(random.nextInt(5)) : workload;
            long number = popular(random.nextDouble());
            byte[] key = key(number);
            int percent = random.nextInt(100);
            if (kind == 'I' && percent == 0) {
                table.getScanner(new Scan().withStartRow(key).setCaching(1)).next();
            } else if (kind == 'I') {
                table.incrementColumnValue(Bytes.toBytes("count" + percent), FAMILY, FAMILY, 1);
            } else if (kind == 'E' && percent < 5) {
                table.put(insert(workload == 'M' ? random.nextInt(rows) : next.getAndIncrement()));
            } else if (kind == 'E') {
                int limit = 1 + random.nextInt(100);
                try (ResultScanner scanner = table.getScanner(new Scan().withStartRow(key).setLimit(limit).setCaching(limit))) {
                    check(scanner.next());
                    for (Result row; (row = scanner.next()) != null; ) check(row);
                }
            } else if (percent < (kind == 'A' ? 50 : kind == 'B' ? 5 : 0)) {
                byte[] field = fields[random.nextInt(fields.length)];
                table.put(workload == 'M' ? insert(number) : put(key).addColumn(FAMILY, field, value(key)));
            } else {
                check(table.get(new Get(key)));
            }
            times.add(System.nanoTime() - now);
            LockSupport.parkNanos(start + times.count * interval - System.nanoTime());
        }
        return times;
    }

    static void measure(String phase, int threads, Callable<Times> work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        long cpu = cpuMicros(), start = System.nanoTime();
        Times all = new Times();
        try {
            for (Future<Times> times : pool.invokeAll(Collections.nCopies(threads, work))) all.add(times.get());
        } finally {
            pool.shutdown();
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        long pages = Long.parseLong(Files.readString(server.resolve("statm")).split(" ")[1]);
        System.out.printf(Locale.ROOT, "%s %.0f %.1f %d %d %d%n", phase, all.count / seconds,
                (double) (cpuMicros() - cpu) / all.count, all.percentile(50), all.percentile(99), pages >> 8);
    }

    static long cpuMicros() throws Exception {
        String[] stat = Files.readString(server.resolve("stat")).split("\\) ")[1].split(" ");
        return (Long.parseLong(stat[11]) + Long.parseLong(stat[12])) * 10_000;
    }

    /** Gray's method, from "Quickly generating billion-record synthetic databases". */
    static long popular(double uniform) {
        if (uniform * zeta < 1 + Math.pow(0.5, THETA)) return uniform * zeta < 1 ? 0 : 1;
        return (long) (rows * Math.pow(eta * uniform - eta + 1, 1 / (1 - THETA)));
    }

    static byte[] key(long number) {
        return Bytes.toBytes("user" + (new SplittableRandom(number).nextLong() >>> 1));
    }

    static Put put(byte[] key) {
        return new Put(key).setDurability(Durability.FSYNC_WAL);
    }

    static Put insert(long number) {
        Put put = put(key(number));
        for (byte[] field : fields) put.addColumn(FAMILY, field, value(put.getRow()));
        return put;
    }

    /** A value begins with the end of its row's key, and is otherwise random. */
    static byte[] value(byte[] key) {
        byte[] value = new byte[valueSize];
        for (int at = 8; at + 8 <= valueSize; at += 8) Bytes.putLong(value, at, ThreadLocalRandom.current().nextLong());
        System.arraycopy(key, key.length - 8, value, 0, 8);
        return value;
    }

    static void check(Result row) {
        boolean isRight = row.size() == fields.length;
        for (Cell cell : row.rawCells()) {
            isRight &= cell.getValueLength() == valueSize && Bytes.toLong(cell.getValueArray(), cell.getValueOffset())
                    == Bytes.toLong(cell.getRowArray(), cell.getRowOffset() + cell.getRowLength() - 8);
        }
        if (!isRight) throw new AssertionError("a wrong row: " + row);
    }

    /** How many operations took each number of microseconds. */
    static class Times {
        final int[] micros = new int[200_000];
        long count;

        void add(long nanos) {
            micros[(int) Math.min(nanos / 1000, micros.length - 1)]++;
            count++;
        }

        void add(Times other) {
            Arrays.setAll(micros, at -> micros[at] + other.micros[at]);
            count += other.count;
        }

        int percentile(int percent) {
            long left = count * percent / 100;
            for (int at = 0; at < micros.length; at++) if ((left -= micros[at]) < 0) return at;
            return 0;
        }
    }
}
