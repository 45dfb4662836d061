import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** Prints the result, or the class of the exception, of each of many calls on the default file system. */
public class FileCalls {
  private static FileSystem fs;

  private static Path at(String name) {
    return new Path("/java-calls/" + name);
  }

  private static void show(String label, Callable<Object> call) {
    try {
      System.out.println(label + ": " + call.call());
    } catch (Exception e) {
      System.out.println(label + ": " + e.getClass().getSimpleName());
    }
  }

  private static long write(FSDataOutputStream out, String text) throws Exception {
    try (FSDataOutputStream stream = out) {
      stream.write(text.getBytes(StandardCharsets.UTF_8));
      stream.hsync();
      return stream.getPos();
    }
  }

  private static String read(FSDataInputStream in, long from) throws Exception {
    try (FSDataInputStream stream = in) {
      stream.seek(from);
      return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static String describe(FileStatus... all) {
    return Arrays.stream(all)
        .map(s -> s.getPath().toUri().getRawPath().replace("\u00e9", "E") + " " + s.isDirectory() + " " + s.getLen() + " "
            + s.getPermission() + " " + s.getGroup() + " " + s.getReplication() + " " + s.getBlockSize())
        .collect(Collectors.joining("\n  ", "\n  ", ""));
  }

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    conf.set("fs.hdfs.impl", "org.apache.hadoop.hdfs.DistributedFileSystem");
    fs = FileSystem.get(conf);
    show("home", () -> fs.getWorkingDirectory().toUri().getPath().equals("/user/" + System.getProperty("user.name")));
    show("create", () -> write(fs.create(at("d/a")), "hello"));
    show("create, odd name", () -> write(fs.create(at("d/\u00e9 %20#")), "odd"));
    show("read, odd name", () -> read(fs.open(at("d/\u00e9 %20#")), 0));
    show("create again", () -> write(fs.create(at("d/a"), false), "x"));
    show("create over a folder", () -> write(fs.create(at("d")), "x"));
    show("create under a file", () -> write(fs.create(at("d/a/b")), "x"));
    show("create with attributes", () -> write(fs.create(at("d/b"), true, 4096, (short) 2, 1 << 20), "bee"));
    show("append", () -> write(fs.append(at("d/a")), ", world"));
    show("append to nothing", () -> write(fs.append(at("none")), "x"));
    show("read", () -> read(fs.open(at("d/a")), 7));
    show("read nothing", () -> read(fs.open(at("none")), 0));
    show("read a folder", () -> read(fs.open(at("d")), 0));
    show("read by context", () -> read(FileContext.getFileContext(conf).open(at("d/b")), 0));
    show("mkdirs", () -> fs.mkdirs(at("e/f"), new FsPermission((short) 0770)));
    show("mkdirs again", () -> fs.mkdirs(at("e/f")));
    show("mkdirs on a file", () -> fs.mkdirs(at("d/a")));
    show("mkdirs under a file", () -> fs.mkdirs(at("d/a/b")));
    show("exists under a file", () -> fs.exists(at("d/none/b")));
    show("attributes", () -> {
      fs.setPermission(at("d/a"), new FsPermission((short) 0600));
      fs.setOwner(at("d/a"), "ann", "staff");
      fs.setTimes(at("d/a"), 1_500_000_000_123L, -1);
      return fs.getFileStatus(at("d/a")).getOwner() + " " + fs.getFileStatus(at("d/a")).getModificationTime();
    });
    show("replicate", () -> fs.setReplication(at("d/a"), (short) 3) + " " + fs.setReplication(at("d"), (short) 3));
    show("list", () -> describe(fs.listStatus(at("d"))));
    show("list a file", () -> describe(fs.listStatus(at("d/a"))));
    show("list nothing", () -> describe(fs.listStatus(at("none"))));
    show("glob", () -> describe(fs.globStatus(at("*/[a-f]"))));
    show("summary", () -> fs.getContentSummary(at("d")).getLength());
    show("rename onto a file", () -> fs.rename(at("d/a"), at("d/b")));
    show("rename to itself", () -> fs.rename(at("d/a"), at("d/a")));
    show("rename nothing", () -> fs.rename(at("none"), at("other")));
    show("rename into nothing", () -> fs.rename(at("d/a"), at("none/a")));
    show("rename into itself", () -> fs.rename(at("e"), at("e/f")));
    show("rename into a folder", () -> fs.rename(at("d/a"), at("e")) && fs.exists(at("e/a")));
    show("delete a full folder", () -> fs.delete(at("e"), false));
    show("delete an empty folder", () -> fs.delete(at("e/f"), false));
    show("delete nothing", () -> fs.delete(at("none"), true));
    show("delete all", () -> fs.delete(at(""), true));
  }
}
