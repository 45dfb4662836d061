// Fills regions of real HBase with seeded random cells, and records how they are read, flushed and compacted:
//
//     java --add-opens java.base/java.nio=ALL-UNNAMED -cp "$(hbase classpath)" Record.java 3 45 reads.tsv
//
// The numbers are the seed and how many tables to make. Its lines, with tabs between the fields:
//
//     table      each family as NAME,VERSIONS,MIN_VERSIONS,TTL,KEEP_DELETED_CELLS
//                each cell, in the order of writing, as ROW,FAMILY,QUALIFIER,TIMESTAMP,KIND,VALUE,TTL
//     flushed    answer
//     compacted  answer
//     get, scan, reversed or raw
//                start, stop, columns, time range, versions, filter, a filter that the language lacks, answer
//
// An answer lists cells by the index of the first that was written with their key, and `=HEX` if the value is another.
// Raw scans are made before the flush, and other reads after it. The cases where Howdah differs on purpose, which
// docs/filters.md lists, are not generated.

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.*;
import java.util.function.Supplier;
import java.util.stream.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.filter.*;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.*;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.util.*;
import org.apache.hadoop.hbase.wal.WALFactory;

public class Record {
  static final long NOW = 10_000;
  static final Configuration CONF = HBaseConfiguration.create();
  static Random random;
  static PrintWriter out;
  static HRegion region;
  static List<Cell> written;
  static List<String> families;

  public static void main(String[] args) throws Exception {
    random = new Random(Long.parseLong(args[0]));
    out = new PrintWriter(args[2]);
    java.nio.file.Path folder = Files.createTempDirectory("reads");
    CONF.set("hbase.rootdir", folder.toUri().toString());
    CONF.set("hbase.wal.provider", "filesystem");
    CONF.setBoolean("hbase.unsafe.stream.capability.enforce", false);
    CONF.setBoolean("hbase.hregion.memstore.mslab.enabled", false);
    int status = 0;
    try {
      WALFactory logs = new WALFactory(CONF, "reads");
      EnvironmentEdgeManager.injectEdge(() -> NOW);
      for (int table = 0; table < Integer.parseInt(args[1]); table++) {
        record(TableName.valueOf("t" + table), new Path(folder.toUri()), logs);
      }
    } catch (Exception e) {
      e.printStackTrace();
      status = 1;
    }
    out.close();
    FileUtil.fullyDelete(folder.toFile());
    Runtime.getRuntime().halt(status);
  }

  static void record(TableName name, Path root, WALFactory logs) throws Exception {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name).setDurability(Durability.SKIP_WAL);
    families = List.of("f", "g", "h").subList(0, 1 + random.nextInt(3));
    List<String> settings = new ArrayList<>(), cells = new ArrayList<>();
    for (String family : families) {
      int max = pick(1, 2, 3, 9), ttl = oneIn(3) ? 4 + random.nextInt(5) : 0;
      int min = ttl > 0 ? random.nextInt(Math.min(max, 3)) : 0;
      boolean keeps = oneIn(4);
      table.setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(toBytes(family)).setMaxVersions(max)
        .setMinVersions(min).setTimeToLive(ttl > 0 ? ttl : HConstants.FOREVER)
        .setKeepDeletedCells(keeps ? KeepDeletedCells.TRUE : KeepDeletedCells.FALSE).build());
      settings.add(join(",", family, max, min, ttl, keeps));
    }
    RegionInfo info = RegionInfoBuilder.newBuilder(name).build();
    region = HRegion.createHRegion(info, root, CONF, table.build(), logs.getWAL(info));
    written = new ArrayList<>();
    boolean hasNameless = oneIn(4);
    for (int count = 30 + random.nextInt(70); count > 0; count--) {
      cells.add(write(hasNameless));
    }
    out.println(join("\t", "table", String.join(" ", settings), String.join(" ", cells)));
    for (int i = 0; i < 4; i++) {
      read("raw", !hasNameless && oneIn(2));
    }
    region.flush(true);
    out.println("flushed\t" + stored());
    for (int i = 0; i < (hasNameless ? 12 : 40); i++) {
      read(pick("get", "scan", "scan", "reversed"), !hasNameless && !oneIn(5));
    }
    region.compact(true);
    out.println("compacted\t" + stored());
    region.close();
  }

  static String write(boolean hasNameless) throws Exception {
    byte kind = (byte) (int) (oneIn(5) ? pick(8, 8, 8, 10, 12, 12, 14) : 4);
    String row = row(), family = family(), value = kind == 4 ? value() : "";
    String qualifier = kind == 10 || kind == 14 || hasNameless && oneIn(3) ? "" : qualifier();
    long timestamp = timestamp(), ttl = kind == 4 && oneIn(10) ? timestamp() : 0;
    Cell cell = new KeyValue(toBytes(row), toBytes(family), toBytes(qualifier), timestamp,
      KeyValue.Type.codeToType(kind), toBytes(value));
    written.add(cell);
    if (kind == 4) {
      Put put = new Put(toBytes(row)).add(cell);
      region.put(ttl > 0 ? put.setTTL(ttl) : put);
    } else {
      region.delete(new Delete(toBytes(row)).add(cell));
    }
    return join(",", row, family, qualifier, timestamp, kind, value, ttl);
  }

  static void read(String how, boolean isFiltered) throws Exception {
    boolean isGet = how.equals("get"), isReversed = how.equals("reversed"), isRaw = how.equals("raw");
    String start = isGet ? row() : oneIn(4) ? prefix() : "", stop = isGet ? start : oneIn(4) ? prefix() : "";
    boolean hasStart = isGet || start.isEmpty() || !oneIn(3), hasStop = isGet || oneIn(3);
    Scan scan = new Scan().withStartRow(toBytes(start), hasStart).withStopRow(toBytes(stop), hasStop);
    scan.setReversed(isReversed).setRaw(isRaw).readVersions(pick(1, 1, 2, 9));
    List<String> columns = new ArrayList<>();
    for (String family : oneIn(3) ? families : List.<String>of()) {
      if (oneIn(3)) {
        columns.add(family);
        scan.addFamily(toBytes(family));
      } else {
        for (int count = isRaw ? 0 : random.nextInt(4); count > 0; count--) {
          String qualifier = oneIn(6) ? "" : qualifier();
          columns.add(family + ":" + qualifier);
          scan.addColumn(toBytes(family), toBytes(qualifier));
        }
      }
    }
    String time = "";
    if (oneIn(3)) {
      long from = timestamp() - 1000, to = from + timestamp() - 1000;
      scan.setTimeRange(from, to);
      time = from + " " + to;
    }
    String text = "";
    StringBuilder extra = new StringBuilder();
    if (isFiltered) {
      boolean hasExtra = oneIn(6);
      text = hasExtra ? leaf(false, false) : filter(() -> leaf(!isReversed && !isRaw, isGet || families.size() == 1));
      if (isReversed && text.matches(".*WHILE.*(InclusiveStop|Prefix)Filter.*")) {
        text = text.replace("WHILE", "SKIP");
      }
      if (isRaw) { // The family's markers are in the column with no name.
        text = text.replaceAll("Column(Pagination|CountGet)Filter[^)]*", "PageFilter(2");
      }
      if (text.contains("WHILE") && start.isEmpty() && !isReversed) { // HBase may show it a row with no key.
        start = "a";
        scan.withStartRow(toBytes(start));
      }
      Filter filter = new ParseFilter().parseFilterString(text);
      if (hasExtra) {
        FilterList.Operator operator = pick(FilterList.Operator.values());
        extra.append(operator == FilterList.Operator.MUST_PASS_ALL ? "and " : "or ");
        filter = new FilterList(operator, unnamed(extra, !isReversed && !isRaw), filter);
      }
      scan.setFilter(ProtobufUtil.toFilter(ProtobufUtil.toFilter(filter)));
    }
    List<Cell> found = new ArrayList<>();
    try (RegionScanner scanner = region.getScanner(scan)) {
      for (boolean hasMore = true; hasMore;) {
        List<Cell> row = new ArrayList<>();
        hasMore = scanner.next(row);
        found.addAll(row);
      }
    }
    out.println(join("\t", how, (hasStart ? "[" : "(") + start, (hasStop ? "[" : "(") + stop,
      String.join(" ", columns), time, scan.getMaxVersions(), text, extra, answer(found.stream())));
  }

  static String filter(Supplier<String> leaf) {
    String text = (oneIn(6) ? pick("SKIP ", "WHILE ") : "") + group(2, leaf);
    return oneIn(2) ? text : text + pick(" AND ", " AND ", " OR ") + filter(leaf);
  }

  /** HBase's parser fails on parentheses around operators of two kinds. */
  static String group(int depth, Supplier<String> leaf) {
    if (depth == 0 || !oneIn(4)) {
      return leaf.get();
    }
    String start = oneIn(4) ? pick("SKIP ", "WHILE ") : group(depth - 1, leaf) + pick(" AND ", " OR ");
    return "(" + start + group(depth - 1, leaf) + ")";
  }

  static String leaf(boolean mayHint, boolean mayCount) {
    String column = "'" + family() + "','" + qualifier() + "'", flags = oneIn(2) + "," + oneIn(2);
    return switch (random.nextInt(mayHint ? 21 : 17)) {
      case 0 -> "PrefixFilter('" + prefix() + "')";
      case 1 -> "RowFilter(" + test(prefix()) + ")";
      case 2 -> "InclusiveStopFilter('" + prefix() + "')";
      case 3 -> "PageFilter(" + random.nextInt(4) + ")";
      case 4 -> "FamilyFilter(" + test(family()) + ")";
      case 5 -> "QualifierFilter(" + test(qualifier()) + ")";
      case 6 -> "ColumnPaginationFilter(" + random.nextInt(4) + "," + random.nextInt(3) + ")";
      case 7 -> mayCount ? "ColumnCountGetFilter(" + random.nextInt(5) + ")" : leaf(mayHint, false);
      case 8 -> "FirstKeyOnlyFilter()";
      case 9 -> "KeyOnlyFilter(" + pick("", "true", "FALSE") + ")";
      case 10 -> "TimestampsFilter(" + timestamp() + ", " + timestamp() + ")";
      case 11 -> "ColumnValueFilter(" + column + "," + test(value()) + ")";
      case 12, 13 -> pick("SingleColumnValueFilter(", "SingleColumnValueExcludeFilter(") + column + ","
        + test(value()) + pick("", "," + flags) + ")";
      case 14 -> "DependentColumnFilter(" + column + pick("", ",true", "," + oneIn(2) + "," + test(value())) + ")";
      case 15, 16 -> "ValueFilter(" + test(value()) + ")";
      case 17, 18 -> "ColumnPrefixFilter('" + qualifier() + "')";
      case 19 -> "MultipleColumnPrefixFilter('" + pick("p", "q") + "','" + pick("r", "s") + "')";
      default -> "ColumnRangeFilter('" + pick("", qualifier()) + "'," + oneIn(2) + ",'" + pick("", qualifier()) + "',"
        + oneIn(2) + ")";
    };
  }

  static String test(String operand) {
    String quoted = operand.replace("'", "''");
    if (oneIn(3)) {
      String pattern = pick("^", "", ".") + quoted + pick("$", "", ".");
      return pick("=,'", "!=,'")
        + pick("substring:" + quoted, "regexstring:" + pattern, "regexstringnocase:" + pattern) + "'";
    }
    return pick("<", "<=", "=", "!=", ">=", ">") + ",'" + pick("binary:", "binaryprefix:") + quoted + "'";
  }

  /** A filter that the language has no name for. */
  static Filter unnamed(StringBuilder text, boolean mayHint) {
    CompareOperator operator = pick(CompareOperator.LESS, CompareOperator.EQUAL, CompareOperator.GREATER_OR_EQUAL);
    String operand = pick("x", "X", "xy");
    switch (random.nextInt(mayHint ? 7 : 3)) {
      case 0, 1:
        BitComparator.BitwiseOp bits = pick(BitComparator.BitwiseOp.values());
        text.append(join(" ", "bits", operator, bits, operand));
        return new ValueFilter(operator, new BitComparator(toBytes(operand), bits));
      case 2:
        text.append("null " + operator);
        return new ValueFilter(operator, new NullComparator());
      case 3:
        String qualifier = qualifier();
        text.append("from " + qualifier);
        return new ColumnPaginationFilter(2, toBytes(qualifier));
      case 4:
        List<Pair<byte[], byte[]>> patterns = new ArrayList<>();
        text.append("fuzzy");
        for (String pattern : List.of(pick("?a", "?b", "?c"), pick("b?", "ab", "?c"))) {
          text.append(" " + pattern);
          byte[] free = { (byte) (pattern.startsWith("?") ? 1 : 0), (byte) (pattern.endsWith("?") ? 1 : 0) };
          patterns.add(new Pair<>(toBytes(pattern), free));
        }
        return new FuzzyRowFilter(patterns);
      default:
        List<MultiRowRangeFilter.RowRange> ranges = new ArrayList<>();
        text.append("ranges");
        for (String range : List.of(pick("aa-ab", "-ab", "aa-bb"), pick("ba-bb", "b-ca", "bb-d"))) {
          String[] ends = range.split("-");
          boolean hasLow = oneIn(2), hasHigh = oneIn(2);
          text.append(" " + (hasLow ? "[" : "(") + ends[0] + " " + (hasHigh ? "[" : "(") + ends[1]);
          ranges.add(new MultiRowRangeFilter.RowRange(ends[0], hasLow, ends[1], hasHigh));
        }
        return new MultiRowRangeFilter(ranges);
    }
  }

  /** The cells of the files, family by family. HBase keeps equal markers twice, which no read can show. */
  static String stored() throws Exception {
    List<Cell> cells = new ArrayList<>();
    for (String family : families) {
      for (HStoreFile file : region.getStore(toBytes(family)).getStorefiles()) {
        HFileScanner scanner = file.getReader().getHFileReader().getScanner(CONF, false, false);
        for (boolean isOn = scanner.seekTo(); isOn; isOn = scanner.next()) {
          cells.add(KeyValueUtil.copyToNewKeyValue(scanner.getCell()));
        }
      }
    }
    return answer(cells.stream().distinct());
  }

  static String answer(Stream<Cell> cells) {
    return cells.map(cell -> {
      int index = IntStream.range(0, written.size()).filter(i -> CellUtil.equals(written.get(i), cell)).min().getAsInt();
      String hex = Bytes.toHex(CellUtil.cloneValue(cell));
      return index + (CellUtil.matchingValue(written.get(index), cell) ? "" : "=" + hex);
    }).collect(Collectors.joining(" "));
  }

  static String row() { return pick("aa", "ab", "abc", "ba", "bb", "ca"); }
  static String prefix() { return pick("a", "ab", "abc", "b", "ba", "bb", "bc", "c"); }
  static String family() { return families.get(random.nextInt(families.size())); }
  static String qualifier() { return pick("p", "q", "qq", "r"); }
  static String value() { return pick("", "x", "X", "xy", "y", "y'z"); }
  static long timestamp() { return 1000L * (1 + random.nextInt(7)); }
  static boolean oneIn(int n) { return random.nextInt(n) == 0; }

  @SafeVarargs
  static <T> T pick(T... choices) { return choices[random.nextInt(choices.length)]; }

  static String join(String separator, Object... parts) {
    return Stream.of(parts).map(String::valueOf).collect(Collectors.joining(separator));
  }
}
