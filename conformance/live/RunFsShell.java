import java.io.ByteArrayInputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs many `hadoop fs` commands in one JVM. For N from 0, the folder holds N.args, with an argument on each line, and
 * N.in. It gains N.out, N.err and N.status.
 */
public class RunFsShell {
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[0]);
    for (int n = 0; Files.exists(folder.resolve(n + ".args")); n++) {
      String[] command = Files.readAllLines(folder.resolve(n + ".args")).toArray(new String[0]);
      try (PrintStream out = new PrintStream(folder.resolve(n + ".out").toFile(), "UTF-8");
          PrintStream err = new PrintStream(folder.resolve(n + ".err").toFile(), "UTF-8")) {
        System.setIn(new ByteArrayInputStream(Files.readAllBytes(folder.resolve(n + ".in"))));
        System.setOut(out);
        System.setErr(err);
        int status = ToolRunner.run(new Configuration(), new FsShell(), command);
        Files.writeString(folder.resolve(n + ".status"), Integer.toString(status & 255));
      }
      // A cached client would keep this command's -D settings.
      FileSystem.closeAll();
    }
  }
}
