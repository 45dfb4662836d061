import java.io.IOException;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.*;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.hfile.*;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.*;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Features MASTER STAGING ELSEWHERE: what RandomOperations cannot compare with HBase. It checks each answer. The server's
 * scanners must have a lease of one second, and its calls a limit of 8 MB.
 */
@SuppressWarnings("deprecation")
public class Features {
    static final byte[] F = Bytes.toBytes("f");
    static final TableName NAME = TableName.valueOf("features");

    public static void main(String[] args) throws Exception {
        Connection connection = connect();
        Admin admin = connection.getAdmin();
        admin.createTable(schema(ColumnFamilyDescriptorBuilder.of(F)).build(), new byte[][] {bytes("m")});
        Table table = connection.getTable(NAME);

        String base = "org.apache.hadoop.hbase.";
        String[][] settings = {
            {"hbase.client.registry.impl", base + "client.RpcConnectionRegistry", "hbase.client.bootstrap.servers", args[0]},
            {"hbase.client.registry.impl", base + "client.MasterRegistry", "hbase.masters", args[0]},
            {"hbase.rpc.client.impl", base + "ipc.BlockingRpcClient"},
            {"hbase.client.rpc.compressor", "org.apache.hadoop.io.compress.GzipCodec"},
            {"hbase.client.rpc.codec", base + "codec.KeyValueCodecWithTags"},
            {"hbase.client.rpc.codec", "", "hbase.client.default.rpc.codec", ""},
        };
        for (String[] setting : settings) {
            try (Connection other = connect(setting)) {
                byte[] value = bytes(setting[1]);
                other.getTable(NAME).put(List.of(new Put(F).addColumn(F, F, value), new Put(bytes("z")).addColumn(F, F, value)));
                same(other.getTable(NAME).get(new Get(F)).value(), value);
                same(other.getTable(NAME).getScanner(new Scan()).next(3)[1].value(), value);
                same(other.getAdmin().listTableNames("features").length, 1);
            }
        }

        // A row of 30 MB comes in parts, and batches of it in several answers.
        byte[] huge = bytes("huge");
        for (int n = 0; n < 30; n++) table.put(new Put(huge).addColumn(F, Bytes.toBytes(n), new byte[1 << 20]));
        Scan one = new Scan().withStartRow(huge).withStopRow(huge, true);
        same(table.getScanner(new Scan(one)).next().size(), 30);
        same(table.getScanner(new Scan(one).setAllowPartialResults(true)).next(100).length > 10, true);
        for (Result row : table.get(Collections.nCopies(3, new Get(huge)))) same(row.size(), 30);

        // A scan goes on where it was after its lease has run out.
        ResultScanner slow = table.getScanner(new Scan().setCaching(1).setFilter(new FirstKeyOnlyFilter()));
        same(slow.next().getRow(), F);
        Thread.sleep(2200);
        same(slow.next().getRow(), huge);

        BulkLoadHFiles loader = BulkLoadHFiles.create(connection.getConfiguration());
        loader.bulkLoad(NAME, hfile(connection.getConfiguration(), args[1]));
        same(table.get(List.of(new Get(bytes("loaded")), new Get(bytes("moved"))))[1].value(), F);
        refused("hbase.bulkload.staging.dir", () -> loader.bulkLoad(NAME, hfile(connection.getConfiguration(), args[2])));

        refused("RequestTooBigException", () -> table.append(new Append(F).addColumn(F, F, new byte[9 << 20])));
        refused("RandomRowFilter", () -> table.getScanner(new Scan().setFilter(new RandomRowFilter(1))).next());
        refused("MultiRowMutationService.MutateRows", () -> MultiRowMutationService.newBlockingStub(table.coprocessorService(F))
                .mutateRows(null, MutateRowsRequest.getDefaultInstance()));
        refused("SplitRegion", () -> { admin.split(NAME, bytes("c")); return null; });
        refused("example.Observer", () -> admin.modifyTableAsync(
                schema(ColumnFamilyDescriptorBuilder.of(F)).setCoprocessor("example.Observer").build()).get());
        refused("LZO", () -> admin.modifyColumnFamilyAsync(NAME,
                ColumnFamilyDescriptorBuilder.newBuilder(F).setCompressionType(Compression.Algorithm.LZO).build()).get());

        // Threads that share the connection lose no increment.
        ExecutorService pool = Executors.newFixedThreadPool(16);
        Callable<Long> add = () -> connection.getTable(NAME).incrementColumnValue(bytes("count"), F, F, 1);
        Set<Long> counts = new HashSet<>();
        for (Future<Long> count : pool.invokeAll(Collections.nCopies(1000, add))) counts.add(count.get());
        same(counts.size(), 1000);
        System.out.println("done");
        System.exit(0);
    }

    static Connection connect(String... settings) throws IOException {
        Configuration conf = HBaseConfiguration.create();
        conf.setInt("hbase.client.retries.number", 3);
        // The registries must do without ZooKeeper.
        if (settings.length > 0 && settings[0].contains("registry")) conf.set("zookeeper.znode.parent", "/nowhere");
        for (int n = 0; n < settings.length; n += 2) conf.set(settings[n], settings[n + 1]);
        return ConnectionFactory.createConnection(conf);
    }

    /** Writes a file that spans both regions. */
    static Path hfile(Configuration conf, String folder) throws IOException {
        Path file = new Path("file:" + folder + "/f/cells");
        Files.createDirectories(java.nio.file.Path.of(folder, "f"));
        try (HFile.Writer writer = HFile.getWriterFactoryNoCache(conf).withPath(file.getFileSystem(conf), file)
                .withFileContext(new HFileContextBuilder().build()).create()) {
            for (String row : List.of("loaded", "moved")) writer.append(new KeyValue(bytes(row), F, F, 1, F));
        }
        return file.getParent().getParent();
    }

    static TableDescriptorBuilder schema(ColumnFamilyDescriptor family) {
        return TableDescriptorBuilder.newBuilder(NAME).setColumnFamily(family);
    }

    static void refused(String name, Callable<?> call) {
        try {
            throw new AssertionError(name + " gave " + call.call());
        } catch (Exception error) {
            for (Throwable cause = error; cause != null; cause = cause.getCause()) {
                if (cause.toString().contains(name)) return;
            }
            throw new AssertionError("not refused as " + name, error);
        }
    }

    static void same(Object found, Object expected) {
        if (!Objects.deepEquals(found, expected)) throw new AssertionError(found + " is not " + expected);
    }

    static byte[] bytes(String text) {
        return Bytes.toBytes(text);
    }
}
