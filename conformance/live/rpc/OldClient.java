import java.io.IOException;
import java.util.*;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.*;
import org.apache.hadoop.hbase.util.Bytes;

/** A table's life through the client of HBase 1.7.1, with the classes that its tutorials use. It checks each answer. */
@SuppressWarnings("deprecation")
public class OldClient {
    static final byte[] F = bytes("f"), G = bytes("g"), Q = bytes("q");

    public static void main(String[] args) throws Exception {
        Configuration conf = HBaseConfiguration.create();
        conf.setInt("hbase.client.retries.number", 3);
        conf.setInt("hbase.client.pause", 10);
        HBaseAdmin.checkHBaseAvailable(conf);
        HBaseAdmin admin = new HBaseAdmin(conf);
        TableName name = TableName.valueOf("old:t");
        admin.createNamespace(NamespaceDescriptor.create("old").build());
        same(admin.tableExists(name), false);
        HTableDescriptor schema = new HTableDescriptor(name).addFamily(new HColumnDescriptor(F).setMaxVersions(3));
        admin.createTable(schema, new byte[][] {bytes("r3"), bytes("r6")});
        fails(TableExistsException.class, () -> { admin.createTable(schema); return null; });
        same(List.of(admin.tableExists(name), admin.isTableEnabled(name), admin.isTableAvailable(name)), List.of(true, true, true));
        same(admin.listTables("old:.*")[0].getFamily(F).getMaxVersions(), 3);
        same(admin.getTableRegions(name).size(), 3);
        same(admin.getClusterStatus().getServersSize(), 1);
        admin.addColumn(name, new HColumnDescriptor(G));
        same(admin.getTableDescriptor(name).getFamilies().size(), 2);

        HTable table = new HTable(conf, name);
        table.setAutoFlush(false);
        for (int n = 0; n < 1000; n++) table.put(new Put(bytes("r" + n)).add(F, Q, bytes("v" + n)));
        table.flushCommits();
        table.setAutoFlush(true);
        same(table.getStartKeys().length, 3);
        same(value(table.get(new Get(bytes("r7")))), "v7");
        same(value(table.get(List.of(new Get(bytes("r1")), new Get(bytes("r8"))))[1]), "v8");
        same(value(table.getRowOrBefore(bytes("r7000"), F)), "v700");
        same(List.of(table.exists(new Get(bytes("r1"))), table.exists(new Get(bytes("s")))), List.of(true, false));
        same(rows(table, new Scan().setCaching(7)).size(), 1000);
        same(rows(table, new Scan(bytes("r2"), bytes("r4")).setSmall(true)).size(), 222);
        same(rows(table, new Scan(bytes("r6"), bytes("r598")).setReversed(true)), List.of("r6", "r599"));
        same(rows(table, new Scan().setFilter(new FilterList(new PrefixFilter(bytes("r9")),
                new SingleColumnValueFilter(F, Q, CompareFilter.CompareOp.GREATER, bytes("v997"))))), List.of("r998", "r999"));

        byte[] row = bytes("r1");
        same(table.incrementColumnValue(row, G, Q, 5) + table.incrementColumnValue(row, G, Q, 1), 11L);
        same(value(table.append(new Append(row).add(F, Q, bytes("+")))), "v1+");
        same(table.checkAndPut(row, F, Q, bytes("v1"), new Put(row).add(F, Q, bytes("no"))), false);
        same(table.checkAndPut(row, F, Q, bytes("v1+"), new Put(row).add(F, Q, bytes("yes"))), true);
        RowMutations both = new RowMutations(row);
        both.add(new Delete(row).deleteFamily(G));
        both.add(new Put(row).add(F, Q, bytes("both")));
        same(table.checkAndMutate(row, F, Q, CompareFilter.CompareOp.EQUAL, bytes("no"), both), false);
        same(table.checkAndMutate(row, F, Q, CompareFilter.CompareOp.EQUAL, bytes("yes"), both), true);
        table.mutateRow(both);
        same(List.of(table.get(new Get(row)).size(), table.get(new Get(row).setMaxVersions()).size()), List.of(1, 3));
        fails(org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException.class, () -> table.get(new Get(row).addFamily(Q)));

        admin.flush(name);
        admin.majorCompact(name);
        admin.snapshot("old", name);
        table.delete(new Delete(row));
        same(table.get(new Get(row)).isEmpty(), true);
        admin.disableTable(name);
        same(admin.isTableDisabled(name), true);
        fails(TableNotEnabledException.class, () -> table.get(new Get(row)));
        admin.restoreSnapshot("old", false);
        admin.enableTable(name);
        same(value(table.get(new Get(row))), "both");
        admin.deleteSnapshot("old");
        admin.disableTable(name);
        admin.truncateTable(name, false);
        same(rows(table, new Scan()), List.of());
        admin.disableTable(name);
        admin.deleteTable(name);
        fails(TableNotFoundException.class, () -> new HTable(conf, name).get(new Get(row)));
        admin.deleteNamespace("old");
        System.out.println("done");
        System.exit(0);
    }

    static List<String> rows(HTable table, Scan scan) throws IOException {
        List<String> rows = new ArrayList<>();
        try (ResultScanner scanner = table.getScanner(scan)) {
            for (Result result : scanner) rows.add(Bytes.toString(result.getRow()));
        }
        return rows;
    }

    static String value(Result result) {
        return Bytes.toString(result.getValue(F, Q));
    }

    static void same(Object found, Object expected) {
        if (!expected.equals(found)) throw new AssertionError(found + " is not " + expected);
    }

    static void fails(Class<?> expected, Callable<?> call) {
        try {
            throw new AssertionError(call.call() + " is not " + expected);
        } catch (Exception error) {
            if (!expected.isInstance(error)) throw new AssertionError("not " + expected, error);
        }
    }

    static byte[] bytes(String text) {
        return Bytes.toBytes(text);
    }
}
