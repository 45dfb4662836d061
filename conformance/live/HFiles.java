import java.io.*;
import java.nio.file.Files;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.*;
import org.apache.hadoop.hbase.regionserver.*;
import org.apache.hadoop.hbase.util.*;

/**
 * Real HBase's side of hfile.rs. Each argument is a folder with `cells`, a list of cells in order, and three folders:
 * the files in `ours` must hold those cells; the empty files in `theirs` are filled with them as their names say; and
 * the empty files in `printed` get what `hbase hfile` prints for their namesakes in `theirs`.
 */
public class HFiles {
    static final byte[] FAMILY = Bytes.toBytes("cf");
    static final Configuration conf = HBaseConfiguration.create();
    static FileSystem fs;
    static int regions;

    public static void main(String[] folders) throws Exception {
        conf.setClass("fs.file.impl", RawLocalFileSystem.class, FileSystem.class);
        conf.setBoolean("hbase.hregion.memstore.mslab.enabled", false);
        conf.setInt("hfile.index.block.max.size", 256);
        conf.setInt("hfile.index.block.min.entries", 3);
        conf.setInt("io.storefile.bloom.block.size", 32);
        fs = FileSystem.get(conf);
        for (String folder : folders) {
            List<KeyValue> cells = readCells(new File(folder, "cells"));
            for (File file : new File(folder, "theirs").listFiles()) write(file, cells);
            for (File file : new File(folder, "printed").listFiles()) print(new File(folder, "theirs/" + file.getName()), file);
            File reference = new File(folder, "NONE-NONE-NONE-plain");
            write(reference, cells);
            List<Result> right = query(reference, cells);
            for (File file : new File(folder, "ours").listFiles()) {
                check(file, cells);
                List<Result> found = query(file, cells);
                for (int i = 0; i < right.size(); i++) {
                    Result wanted = right.get(i);
                    require(Arrays.equals(wanted.rawCells(), found.get(i).rawCells(), (a, b) -> same(a, b) ? 0 : 1),
                        file, "result " + i + ": " + found.get(i) + " is not " + wanted);
                }
            }
        }
        System.exit(0);
    }

    static boolean same(Cell a, Cell b) {
        return CellUtil.equals(a, b) && CellUtil.matchingValue(a, b);
    }

    static void require(boolean holds, File file, Object what) {
        if (!holds) throw new AssertionError(file + " is wrong about " + what);
    }

    static List<KeyValue> readCells(File file) throws IOException {
        var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file.toPath())));
        var cells = new ArrayList<KeyValue>();
        while (in.available() > 0) {
            byte[][] parts = new byte[4][];
            for (int i = 0; i < parts.length; i++) parts[i] = in.readNBytes(in.readInt());
            long timestamp = in.readLong();
            cells.add(new KeyValue(parts[0], FAMILY, parts[1], timestamp, KeyValue.Type.codeToType(in.readByte()), parts[2], parts[3]));
        }
        return cells;
    }

    /** The file's name is CODEC-ENCODING-BLOOM-FEATURE. Sequence numbers count down to 1 unless it is `plain`. */
    static void write(File file, List<KeyValue> cells) throws IOException {
        String[] name = file.getName().split("-");
        String feature = name[3];
        HFileContext context = new HFileContextBuilder()
            .withCompression(Compression.Algorithm.valueOf(name[0]))
            .withDataBlockEncoding(DataBlockEncoding.valueOf(name[1]))
            .withBlockSize(feature.equals("packedtags") ? 1 << 16 : 512)
            .withIncludesMvcc(!feature.equals("plain"))
            .withIncludesTags(feature.endsWith("tags"))
            .withCompressTags(feature.equals("packedtags"))
            .withChecksumType(feature.equals("crc32") ? ChecksumType.CRC32 : feature.equals("unchecked") ? ChecksumType.NULL : ChecksumType.CRC32C)
            .withBytesPerCheckSum(feature.equals("crc32") ? 100 : 1 << 14)
            .build();
        for (int i = 0; i < cells.size(); i++) cells.get(i).setSequenceId(cells.size() - i);
        Path path = new Path(file.getAbsolutePath());
        if (feature.equals("v2")) {
            try (var writer = new HFileWriterImpl(conf, CacheConfig.DISABLED, path, fs.create(path), context) {
                @Override protected int getMajorVersion() { return 2; }
            }) {
                for (KeyValue cell : cells) writer.append(cell);
                writer.appendMetaBlock("note", new org.apache.hadoop.io.Text("a meta block"));
            }
            return;
        }
        StoreFileWriter writer = new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, fs)
            .withFilePath(path).withFileContext(context).withBloomType(BloomType.valueOf(name[2])).withMaxKeyCount(cells.size()).build();
        for (KeyValue cell : cells) writer.append(cell);
        writer.appendMetadata(cells.size(), false);
        writer.close();
    }

    static void print(File file, File output) throws Exception {
        try (var out = new PrintStream(output)) {
            for (String options : List.of("-p", "-e -s", "-m")) {
                var printer = new HFilePrettyPrinter(conf);
                printer.setPrintStreams(out, System.err);
                require(printer.run((options + " -f " + file.getAbsolutePath()).split(" ")) == 0, file, options);
            }
        }
    }

    /** Reads a file directly: every cell, and its middle. */
    static void check(File file, List<KeyValue> cells) throws IOException {
        try (HFile.Reader reader = HFile.createReader(fs, new Path(file.getAbsolutePath()), CacheConfig.DISABLED, true, conf)) {
            HFileScanner scanner = reader.getScanner(conf, false, true);
            boolean more = scanner.seekTo();
            for (KeyValue cell : cells) {
                require(more && same(cell, scanner.getCell()), file, cell);
                byte[] tags = file.getName().endsWith("tags") ? PrivateCellUtil.cloneTags(cell) : new byte[0];
                require(Arrays.equals(tags, PrivateCellUtil.cloneTags(scanner.getCell())), file, "the tags of " + cell);
                more = scanner.next();
            }
            require(!more && reader.getEntries() == cells.size(), file, "its end");
            if (cells.size() > 1000) {
                int middle = Math.abs(Collections.binarySearch(cells, reader.midKey().get(), CellComparator.getInstance()));
                require(middle > cells.size() * 0.4 && middle < cells.size() * 0.6, file, "its middle");
            }
            require(HFile.getAndResetChecksumFailuresCount() == 0, file, "its checksums");
        }
    }

    /** Bulk-loads a file into a new region, and returns the results of gets and scans. */
    static List<Result> query(File file, List<KeyValue> cells) throws IOException {
        TableDescriptor table = TableDescriptorBuilder.newBuilder(TableName.valueOf("t" + regions++))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setMaxVersions(100).build()).build();
        Path root = new Path(new File("root").getAbsolutePath());
        CommonFSUtils.setRootDir(conf, root);
        HRegion region = HRegion.createHRegion(RegionInfoBuilder.newBuilder(table.getTableName()).build(), root, conf, table, null);
        var results = new ArrayList<Result>();
        if (!cells.isEmpty()) {
            require(region.bulkLoadHFiles(List.of(Pair.newPair(FAMILY, file.getAbsolutePath())), true, null) != null, file, "loading");
        }
        for (int i = 0; i < cells.size(); i += cells.size() / 300 + 1) {
            KeyValue cell = cells.get(i);
            byte[] row = CellUtil.cloneRow(cell);
            results.add(region.get(new Get(row).readAllVersions()));
            results.add(region.get(new Get(row).addColumn(FAMILY, CellUtil.cloneQualifier(cell))));
            results.add(region.get(new Get(row).setTimestamp(cell.getTimestamp())));
            results.add(region.get(new Get(Bytes.add(row, Bytes.toBytes("absent")))));
        }
        for (Scan scan : List.of(new Scan().setRaw(true), new Scan().setReversed(true))) {
            try (RegionScanner scanner = region.getScanner(scan.readAllVersions())) {
                for (int rows = 0; rows < 500; rows++) {
                    var row = new ArrayList<Cell>();
                    scanner.next(row);
                    results.add(Result.create(row));
                }
            }
        }
        require(cells.isEmpty() || results.stream().filter(result -> !result.isEmpty()).count() > 100, file, "having cells");
        region.close();
        return results;
    }
}
