import java.io.IOException;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.*;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * RandomOperations OPERATIONS SEED...: prints seeded random operations with their answers, and then a fixed round of
 * administration and of errors. Odd seeds use the asynchronous client.
 *
 * <p>The families a and b keep every version and get explicit timestamps, so that no answer depends on when the server
 * flushed. Increments and appends go to c.
 */
public class RandomOperations {
    static final byte[] A = bytes("a"), B = bytes("b"), C = bytes("c");
    static final byte[][] SPLITS = {bytes("r1"), bytes("r2,"), {'r', '3', (byte) 0xff}};

    final Random random;
    final Table table;
    /** Null for the blocking client. */
    final AsyncTable<?> async;

    RandomOperations(long seed, Table table, AsyncTable<?> async) {
        this.random = new Random(seed);
        this.table = table;
        this.async = async;
    }

    public static void main(String[] args) throws Exception {
        Configuration conf = HBaseConfiguration.create();
        conf.setInt("hbase.client.retries.number", 4);
        conf.setInt("hbase.client.pause", 20);
        try (Connection blocking = ConnectionFactory.createConnection(conf);
                AsyncConnection async = ConnectionFactory.createAsyncConnection(conf).get()) {
            for (String seed : Arrays.asList(args).subList(1, args.length)) {
                TableName name = TableName.valueOf("random" + seed);
                boolean isAsync = Long.parseLong(seed) % 2 == 1;
                TableDescriptor schema = schema(name, family(A, 100), family(B, 100), family(C, 1));
                if (isAsync) async.getAdmin().createTable(schema, SPLITS).get();
                else blocking.getAdmin().createTable(schema, SPLITS);
                RandomOperations run = new RandomOperations(
                        Long.parseLong(seed), blocking.getTable(name), isAsync ? async.getTable(name) : null);
                for (int n = 0, all = Integer.parseInt(args[0]); n < all; n++) {
                    if (n == all / 2 && isAsync) async.getAdmin().flush(name).get();
                    else if (n == all / 2) blocking.getAdmin().flush(name);
                    run.step(seed + "." + n);
                }
            }
            administer(blocking, async);
        }
    }

    void step(String id) throws Exception {
        byte[] row = row();
        switch (random.nextInt(16)) {
            case 0, 1, 2, 3 -> {
                Put put = put(row);
                show(id + " put", () -> done(() -> table.put(put), () -> async.put(put)));
            }
            case 4 -> {
                Delete delete = delete(row);
                show(id + " delete", () -> done(() -> table.delete(delete), () -> async.delete(delete)));
            }
            case 5, 6 -> {
                Get get = get(row);
                show(id + " get " + get.toMap(), () -> either(() -> table.get(get), () -> async.get(get)));
            }
            case 7 -> {
                Increment add = increment(row);
                show(id + " increment", () -> either(() -> table.increment(add), () -> async.increment(add)));
            }
            case 8 -> {
                Append append = append(row);
                show(id + " append", () -> either(() -> table.append(append), () -> async.append(append)));
            }
            case 9 -> {
                CheckAndMutate check = check(row);
                show(id + " check", () -> either(() -> table.checkAndMutate(check), () -> async.checkAndMutate(check)));
            }
            case 10 -> {
                RowMutations all = mutations(row);
                show(id + " mutateRow", () -> either(() -> table.mutateRow(all), () -> async.mutateRow(all)));
            }
            case 11 -> {
                List<Row> actions = batch();
                show(id + " batch", () -> either(() -> {
                    Object[] results = new Object[actions.size()];
                    table.batch(actions, results);
                    return Arrays.asList(results);
                }, () -> async.batchAll(actions)));
            }
            default -> {
                Scan scan = scan();
                show(id + " scan " + new TreeMap<>(scan.toMap()) + " reversed=" + scan.isReversed(), () -> scan(scan));
            }
        }
    }

    Object scan(Scan scan) throws Exception {
        List<Result> results = new ArrayList<>();
        if (async != null) results = async.scanAll(scan).get();
        else try (ResultScanner scanner = table.getScanner(scan)) {
            for (Result result; (result = scanner.next()) != null; ) results.add(result);
        }
        // Where a row is cut is the server's own choice.
        if (!scan.getAllowPartialResults()) return results;
        return results.stream().flatMap(result -> result.listCells().stream()).collect(Collectors.toList());
    }

    byte[] row() {
        return Bytes.add(bytes("r" + random.nextInt(5)), pick(new byte[0], bytes(","), bytes("x"), new byte[] {-1}));
    }

    byte[] family() {
        return pick(A, A, B);
    }

    /** Not the empty one, after which HBase's filters count a column twice, or seek past a family's markers. */
    byte[] qualifier() {
        return bytes(pick("o", "p", "q", "qq", "s"));
    }

    byte[] value() {
        return bytes(pick("", "1", "2", "22", "three"));
    }

    long time() {
        return 1 + random.nextInt(20);
    }

    Put put(byte[] row) {
        Put put = new Put(row);
        Set<String> columns = new HashSet<>();
        for (int n = random.nextInt(4); n >= 0; n--) {
            byte[] family = family(), qualifier = qualifier();
            if (columns.add(text(family) + text(qualifier))) put.addColumn(family, qualifier, time(), value());
        }
        return put;
    }

    Delete delete(byte[] row) {
        long early = 1 + random.nextInt(6);
        return switch (random.nextInt(5)) {
            case 0 -> new Delete(row, early);
            case 1 -> new Delete(row).addFamily(family(), early);
            case 2 -> new Delete(row).addFamilyVersion(family(), time());
            case 3 -> new Delete(row).addColumns(family(), qualifier(), early);
            default -> new Delete(row).addColumn(family(), qualifier(), time());
        };
    }

    Increment increment(byte[] row) {
        Increment increment = new Increment(row).addColumn(C, bytes("n" + random.nextInt(2)), random.nextInt(9) - 3);
        return (random.nextBoolean() ? increment.addColumn(C, bytes("m"), 1) : increment).setReturnResults(!rarely());
    }

    Append append(byte[] row) {
        return new Append(row).addColumn(C, bytes("t"), bytes("" + random.nextInt(10))).setReturnResults(!rarely());
    }

    RowMutations mutations(byte[] row) throws IOException {
        List<Mutation> all = new ArrayList<>(List.of(put(row)));
        if (random.nextBoolean()) all.add(delete(row));
        if (rarely()) all.add(increment(row));
        if (rarely()) all.add(append(row));
        return RowMutations.of(all);
    }

    CheckAndMutate check(byte[] row) throws IOException {
        CheckAndMutate.Builder check = CheckAndMutate.newBuilder(row);
        switch (random.nextInt(4)) {
            case 0 -> check.ifNotExists(family(), qualifier());
            case 1 -> check.ifMatches(new SingleColumnValueFilter(family(), qualifier(), operator(), value()));
            default -> check.ifMatches(family(), qualifier(), operator(), value());
        }
        if (rarely()) check.timeRange(TimeRange.until(time()));
        return switch (random.nextInt(5)) {
            case 0 -> check.build(delete(row));
            case 1 -> check.build(increment(row));
            case 2 -> check.build(append(row));
            case 3 -> check.build(mutations(row));
            default -> check.build(put(row));
        };
    }

    /** Each action has a row of its own, since a batch has no order. */
    List<Row> batch() throws IOException {
        Map<String, Row> actions = new TreeMap<>();
        for (int n = random.nextInt(8); n >= 0; n--) {
            byte[] row = row();
            actions.put(text(row), switch (random.nextInt(9)) {
                case 0, 1 -> get(row);
                case 2 -> delete(row);
                case 3 -> increment(row);
                case 4 -> append(row);
                case 5 -> check(row);
                case 6 -> mutations(row);
                default -> put(row);
            });
        }
        return new ArrayList<>(actions.values());
    }

    Get get(byte[] row) throws IOException {
        Get get = new Get(row).readVersions(pick(1, 1, 3, 100));
        if (rarely()) get.addFamily(B);
        if (rarely()) get.addColumn(A, qualifier()).addColumn(A, qualifier());
        if (rarely()) get.setTimeRange(random.nextInt(8), 8 + time());
        if (rarely()) get.setColumnFamilyTimeRange(A, 0, time());
        if (rarely()) get.setMaxResultsPerColumnFamily(1 + random.nextInt(3));
        if (rarely()) get.setRowOffsetPerColumnFamily(random.nextInt(3));
        if (rarely()) get.setFilter(cellFilter());
        return get.setCheckExistenceOnly(rarely());
    }

    Scan scan() throws IOException {
        Scan scan = new Scan().readVersions(pick(1, 1, 3)).setReversed(random.nextInt(3) == 0);
        byte[][] ends = {row(), row()};
        Arrays.sort(ends, scan.isReversed() ? Bytes.BYTES_COMPARATOR.reversed() : Bytes.BYTES_COMPARATOR);
        boolean areApart = !Bytes.equals(ends[0], ends[1]);
        if (random.nextBoolean()) scan.withStartRow(ends[0], !areApart || random.nextBoolean());
        if (random.nextBoolean()) scan.withStopRow(ends[1], !areApart || random.nextBoolean());
        if (random.nextBoolean()) scan.addFamily(A);
        else if (rarely()) scan.addColumn(family(), qualifier());
        if (rarely()) scan.setTimeRange(random.nextInt(8), 8 + time());
        if (rarely()) scan.setCaching(1 + random.nextInt(3));
        if (rarely()) scan.setMaxResultSize(1 + random.nextInt(400));
        // The client miscounts the rows towards a limit if they come in parts.
        if (rarely()) scan.setBatch(1 + random.nextInt(4));
        else if (rarely()) scan.setAllowPartialResults(true);
        else if (rarely()) scan.setLimit(1 + random.nextInt(6));
        if (rarely()) scan.setMaxResultsPerColumnFamily(1 + random.nextInt(3));
        else if (scan.getBatch() < 0 && random.nextBoolean()) scan.setFilter(filter(scan.isReversed()));
        return scan;
    }

    /** HBase's own answers are wrong for some reversed scans with filters that seek or that want a column. */
    Filter filter(boolean isReversed) {
        return switch (random.nextInt(isReversed ? 4 : 11)) {
            case 0 -> new PrefixFilter(bytes("r" + random.nextInt(5)));
            case 1 -> new RowFilter(operator(), new BinaryComparator(row()));
            case 2 -> new PageFilter(1 + random.nextInt(3));
            case 3 -> new ValueFilter(operator(), new BinaryPrefixComparator(value()));
            case 4 -> new SingleColumnValueFilter(A, qualifier(), operator(), value());
            case 5 -> new InclusiveStopFilter(row());
            case 6 -> new MultiRowRangeFilter(new byte[][] {bytes("r0"), bytes("r" + (1 + random.nextInt(4)))});
            case 7 -> new SkipFilter(new ValueFilter(CompareOperator.NOT_EQUAL, new BinaryComparator(value())));
            case 8 -> new FilterList(pick(FilterList.Operator.values()), filter(true), cellFilter());
            default -> cellFilter();
        };
    }

    Filter cellFilter() {
        return switch (random.nextInt(10)) {
            case 0 -> new KeyOnlyFilter(random.nextBoolean());
            case 1 -> new FirstKeyOnlyFilter();
            case 2 -> new ColumnPrefixFilter(qualifier());
            case 3 -> new ColumnRangeFilter(bytes("p"), random.nextBoolean(), bytes("qq"), random.nextBoolean());
            case 4 -> new ColumnPaginationFilter(1 + random.nextInt(3), random.nextInt(3));
            case 5 -> new TimestampsFilter(List.of(time(), time(), time()));
            case 6 -> new QualifierFilter(pick(CompareOperator.values()), new BinaryComparator(qualifier()));
            case 7 -> new ValueFilter(CompareOperator.EQUAL, new RegexStringComparator("^2+$"));
            case 8 -> new FamilyFilter(operator(), new BinaryComparator(family()));
            default -> new ValueFilter(CompareOperator.EQUAL, new SubstringComparator("HRE"));
        };
    }

    CompareOperator operator() {
        return CompareOperator.values()[random.nextInt(6)];
    }

    boolean rarely() {
        return random.nextInt(5) == 0;
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    Object either(Callable<?> blocking, Callable<Future<?>> other) throws Exception {
        return async == null ? blocking.call() : other.call().get();
    }

    Object done(Action blocking, Callable<Future<?>> other) throws Exception {
        return either(() -> {
            blocking.run();
            return null;
        }, other);
    }

    static void administer(Connection connection, AsyncConnection async) throws Exception {
        Admin admin = connection.getAdmin();
        TableName name = TableName.valueOf("round:t"), copy = TableName.valueOf("round:copy");
        Table table = connection.getTable(name);
        byte[] row = bytes("r2");
        Put put = new Put(row).addColumn(A, A, 1, bytes("one"));
        TableDescriptor schema = schema(name, family(A, 1));

        run("create in no namespace", () -> admin.createTable(schema));
        run("create namespace", () -> admin.createNamespace(NamespaceDescriptor.create("round").build()));
        run("again", () -> admin.createNamespace(NamespaceDescriptor.create("round").build()));
        run("alter it", () -> admin.modifyNamespace(NamespaceDescriptor.create("round").addConfiguration("k", "v").build()));
        show("describe it", () -> async.getAdmin().getNamespaceDescriptor("round").get());
        show("it is listed", () -> List.of(admin.listNamespaces()).contains("round"));
        show("get from no table", () -> table.get(new Get(row)));
        show("the same, async", () -> async.getTable(name).get(new Get(row)).get());
        show("describe no table", () -> admin.getDescriptor(name));
        run("disable no table", () -> admin.disableTable(name));
        run("create", () -> admin.createTable(schema, SPLITS));
        run("again", () -> admin.createTable(schema));
        show("state", () -> List.of(admin.tableExists(name), admin.isTableEnabled(name), admin.isTableAvailable(name)));
        show("state, async", () -> List.of(async.getAdmin().tableExists(name).get(),
                async.getAdmin().isTableDisabled(name).get(), async.getAdmin().isTableAvailable(name).get()));
        show("list", () -> List.of(admin.listTableNames(Pattern.compile("round:.*"))));
        show("list by namespace", () -> List.of(admin.listTableNamesByNamespace("round")));
        show("starts", () -> List.of(connection.getRegionLocator(name).getStartKeys()));
        show("regions", () -> List.of(admin.getRegions(name).size(), async.getAdmin().getRegions(name).get().size()));
        show("servers", () -> admin.getClusterMetrics().getLiveServerMetrics().size());
        show("loads", () -> admin.getRegionMetrics(admin.getRegionServers().iterator().next(), name).size());
        run("add a family", () -> admin.addColumnFamily(name, family(B, 2)));
        run("again", () -> admin.addColumnFamily(name, family(B, 2)));
        run("alter a family", () -> admin.modifyColumnFamily(name, ColumnFamilyDescriptorBuilder.newBuilder(B)
                .setTimeToLive(86400).setInMemory(true).setConfiguration("x", "y").build()));
        run("alter no family", () -> admin.modifyColumnFamily(name, family(C, 2)));
        show("describe", () -> {
            ColumnFamilyDescriptor family = admin.getDescriptor(name).getColumnFamily(B);
            return new TreeMap<>(family.getValues()) + " " + family.getConfiguration();
        });

        try (BufferedMutator mutator = connection.getBufferedMutator(name)) {
            for (int n = 0; n < 3000; n++) mutator.mutate(new Put(bytes("r" + n)).addColumn(A, B, 1, new byte[1000]));
        }
        Callable<Object> count = () -> async.getTable(name).scanAll(new Scan()).get().size();
        show("count", count);
        run("put", () -> table.put(put));
        run("put in no family", () -> table.put(new Put(row).addColumn(C, A, A)));
        show("get from no family", () -> table.get(new Get(row).addFamily(C)));
        show("scan no family", () -> table.getScanner(new Scan().addFamily(C)).next());
        show("increment text", () -> table.incrementColumnValue(row, A, A, 1));
        Object[] results = new Object[3];
        run("a batch with one bad put", () -> table.batch(
                List.of(put, new Put(row).addColumn(C, A, A), new Put(row).addColumn(A, C, 1, A)), results));
        show("its results", () -> Arrays.asList(results));
        run("a row's mutations with one bad put",
                () -> table.mutateRow(RowMutations.of(List.of(new Delete(row), new Put(row).addColumn(C, A, A)))));
        run("a cell that has expired", () -> table.put(new Put(row).addColumn(A, bytes("old"), 1, A).setTTL(5)));
        run("delete the newest version", () -> table.delete(new Delete(row).addColumn(A, B)));
        show("what is left", () -> table.get(new Get(row)));
        show("a lease is renewed", () -> {
            try (ResultScanner scanner = table.getScanner(new Scan().withStartRow(bytes("r20")).setCaching(1))) {
                return List.of(scanner.next().getRow(), scanner.renewLease(), scanner.next().getRow());
            }
        });

        run("snapshot", () -> admin.snapshot("round", name));
        run("again", () -> admin.snapshot("round", name));
        show("snapshots", () -> admin.listSnapshots(Pattern.compile("round")).get(0).getTableName());
        run("clone", () -> admin.cloneSnapshot("round", copy));
        show("the clone", () -> connection.getTable(copy).get(new Get(row)));
        run("compact", () -> admin.majorCompact(name));
        run("drop while enabled", () -> admin.deleteTable(name));
        run("enable while enabled", () -> admin.enableTable(name));
        run("disable", () -> admin.disableTable(name));
        run("again", () -> admin.disableTable(name));
        show("get while disabled", () -> table.get(new Get(row)));
        run("truncate", () -> admin.truncateTable(name, false));
        show("count", count);
        run("disable", () -> async.getAdmin().disableTable(name).get());
        run("restore", () -> admin.restoreSnapshot("round", false));
        run("enable", () -> async.getAdmin().enableTable(name).get());
        show("count", count);
        run("delete the snapshot", () -> admin.deleteSnapshot("round"));
        run("again", () -> admin.deleteSnapshot("round"));
        run("delete a family", () -> admin.deleteColumnFamily(name, B));
        run("delete the last family", () -> admin.deleteColumnFamily(name, A));
        run("drop a namespace with tables", () -> admin.deleteNamespace("round"));
        for (TableName each : List.of(name, copy)) {
            run("disable", () -> admin.disableTable(each));
            run("drop", () -> admin.deleteTable(each));
        }
        show("get from a dropped table", () -> table.get(new Get(row)));
        run("drop the namespace", () -> admin.deleteNamespace("round"));
        run("again", () -> admin.deleteNamespace("round"));
    }

    interface Action {
        void run() throws Exception;
    }

    static void run(String what, Action action) {
        show(what, () -> {
            action.run();
            return "done";
        });
    }

    static void show(String what, Callable<?> call) {
        Object answer;
        try {
            answer = call.call();
        } catch (Exception error) {
            answer = error instanceof ExecutionException ? error.getCause() : error;
            if (Boolean.getBoolean("traces")) error.printStackTrace();
        }
        System.out.println(what + " -> " + text(answer));
    }

    static String text(Object answer) {
        if (answer instanceof byte[] bytes) return Bytes.toStringBinary(bytes);
        if (answer instanceof Throwable error) return error.getClass().getSimpleName();
        if (answer instanceof List<?> list) return list.stream().map(RandomOperations::text).toList().toString();
        if (answer instanceof CheckAndMutateResult check) return check.isSuccess() + " " + text(check.getResult());
        if (answer instanceof Result result) {
            return result.getExists() != null ? "exists=" + result.getExists() : text(result.listCells());
        }
        if (answer instanceof Cell cell) {
            return text(CellUtil.cloneRow(cell)) + "/" + text(CellUtil.cloneFamily(cell)) + ":"
                    + text(CellUtil.cloneQualifier(cell)) + "@" + (cell.getTimestamp() < 1000 ? cell.getTimestamp() : "now")
                    + "=" + text(CellUtil.cloneValue(cell));
        }
        return String.valueOf(answer);
    }

    static ColumnFamilyDescriptor family(byte[] name, int versions) {
        return ColumnFamilyDescriptorBuilder.newBuilder(name).setMaxVersions(versions).build();
    }

    static TableDescriptor schema(TableName name, ColumnFamilyDescriptor... families) {
        return TableDescriptorBuilder.newBuilder(name).setColumnFamilies(List.of(families)).build();
    }

    static byte[] bytes(String text) {
        return Bytes.toBytes(text);
    }
}
