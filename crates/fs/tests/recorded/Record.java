// Asks real Hadoop about each pattern in globs.tsv, over the files in tree.txt, and rewrites the other columns: what
// the glob matches, a job's input, and its input with recursion.
//
//     java -Dfile.encoding=UTF-8 -cp "$(hadoop classpath)" Record.java

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TextInputFormat;

public class Record {
  static String root;
  static final JobConf JOB = new JobConf();

  public static void main(String[] args) throws Exception {
    root = Files.createTempDirectory("globs") + "/";
    for (String file : Files.readAllLines(Paths.get("tree.txt"))) {
      Files.createDirectories(Paths.get(root + file).getParent());
      Files.writeString(Paths.get(root + file), "x");
    }
    List<String> lines = new ArrayList<>();
    for (String line : Files.readAllLines(Paths.get("globs.tsv"))) {
      String pattern = line.split("\t")[0];
      Path path = new Path(root + pattern);
      lines.add(String.join("\t", pattern, answer(() -> glob(path)), answer(() -> input(path, false)),
          answer(() -> input(path, true))));
    }
    Files.write(Paths.get("globs.tsv"), lines);
  }

  static Stream<Path> glob(Path pattern) throws Exception {
    var found = FileSystem.getLocal(JOB).globStatus(pattern);
    return found == null ? Stream.of() : Stream.of(found).map(status -> status.getPath());
  }

  static Stream<Path> input(Path pattern, boolean recursive) throws Exception {
    JOB.setBoolean("mapreduce.input.fileinputformat.input.dir.recursive", recursive);
    TextInputFormat.setInputPaths(JOB, pattern);
    TextInputFormat format = new TextInputFormat();
    format.configure(JOB);
    return Stream.of(format.getSplits(JOB, 1)).map(split -> ((FileSplit) split).getPath());
  }

  static String answer(Callable<Stream<Path>> question) {
    try {
      return question.call().map(path -> (path.toUri().getPath() + "/").substring(root.length()).replaceAll("/$", ""))
          .sorted().collect(Collectors.joining(" ", "<", ">"));
    } catch (Exception e) {
      return Stream.of("Illegal file pattern", "does not exist", "matches 0 files", "Not a file")
          .filter(e.toString()::contains).findFirst().orElse(e.getClass().getSimpleName());
    }
  }
}
