import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.*;
import org.apache.hadoop.hbase.regionserver.*;

/** HBase's side of bench/hfile, with the arguments and output of the hfile_speed example. */
public class HFileSpeed {
    static final int ROUNDS = 7, ROW = 16, VALUE = 100;

    public static void main(String[] args) throws Exception {
        Configuration conf = HBaseConfiguration.create();
        // Hadoop's usual local file system would add checksums of its own.
        conf.setClass("fs.file.impl", RawLocalFileSystem.class, FileSystem.class);
        FileSystem fs = FileSystem.get(conf);
        Path path = new Path(args[0]);
        KeyValue[] cells = new KeyValue[Integer.parseInt(args[1])];
        for (int number = 0; number < cells.length; number++) {
            byte[] value = new byte[VALUE];
            for (int place = 0; place < VALUE; place++) value[place] = (byte) (number * 31 + place);
            String digits = Integer.toString(number);
            byte[] row = ("0".repeat(ROW - digits.length()) + digits).getBytes();
            cells[number] = new KeyValue(row, "f".getBytes(), "q".getBytes(), 1_700_000_000_000L, value);
        }
        HFileContext context = new HFileContextBuilder().withIncludesMvcc(false)
            .withDataBlockEncoding(DataBlockEncoding.valueOf(args[2])).withBlockSize(Integer.parseInt(args[3])).build();

        long write = Long.MAX_VALUE, scan = Long.MAX_VALUE, digest = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            write(conf, fs, path, context, cells);
            write = Math.min(write, System.nanoTime() - start);
            start = System.nanoTime();
            digest = scan(conf, fs, path);
            scan = Math.min(scan, System.nanoTime() - start);
            fs.delete(path, false);
        }
        System.out.printf(Locale.ROOT, "%.6f %.6f %d%n", write / 1e9, scan / 1e9, digest);
    }

    static void write(Configuration conf, FileSystem fs, Path path, HFileContext context, KeyValue[] cells) throws Exception {
        StoreFileWriter writer = new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, fs)
            .withFilePath(path).withFileContext(context).withBloomType(BloomType.ROW).withMaxKeyCount(cells.length).build();
        for (KeyValue cell : cells) writer.append(cell);
        writer.close();
    }

    static long scan(Configuration conf, FileSystem fs, Path path) throws Exception {
        long digest = 0;
        try (HFile.Reader reader = HFile.createReader(fs, path, CacheConfig.DISABLED, true, conf)) {
            HFileScanner scanner = reader.getScanner(conf, false, false);
            for (boolean more = scanner.seekTo(); more; more = scanner.next()) {
                Cell cell = scanner.getCell();
                digest += (cell.getRowArray()[cell.getRowOffset() + ROW - 1] & 255)
                    + (cell.getValueArray()[cell.getValueOffset() + VALUE - 1] & 255);
            }
        }
        return digest;
    }
}
