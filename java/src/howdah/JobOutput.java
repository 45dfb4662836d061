package howdah;

import howdah.fs.Disk;
import howdah.fs.Embedded;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Makes a job's output folder appear whole or not at all.
 *
 * <p>While the job runs, Howdah's file systems send every path in that folder to a staging folder beside it. So this
 * holds for any committer, and for tasks that write there directly, and no code of the job sees another name.
 */
public final class JobOutput implements Closeable {
  private static final List<JobOutput> OPEN = new CopyOnWriteArrayList<>();

  private final String root;
  private final String target;
  private final String staging;
  private volatile boolean isUsed;

  private JobOutput(String root, String target, String staging) {
    this.root = root;
    this.target = target;
    this.staging = staging;
  }

  /** Claims the job's output folder. One that exists already is left to the job's own committer. */
  public static JobOutput begin(Configuration job) throws IOException {
    JobOutput none = new JobOutput("", "", "");
    String folder = job.get("mapreduce.output.fileoutputformat.outputdir", "");
    if (folder.isEmpty()) return none;
    Path path = new Path(folder);
    FileSystem fs = path.getFileSystem(job);
    if (!(fs instanceof Disk || fs instanceof Embedded) || fs.exists(path)) return none;
    String root = fs.getUri().toString();
    String target = fs.makeQualified(path).toUri().getPath();
    JobOutput output = new JobOutput(root, target, Host.call("begin", root, target)[0]);
    OPEN.add(output);
    return output;
  }

  /** Where an absolute path of the file system with this scheme is for now. */
  public static String redirect(String scheme, String path) {
    for (JobOutput output : OPEN) {
      int end = output.target.length();
      boolean isInside = path.startsWith(output.target) && (path.length() == end || path.charAt(end) == '/');
      if (isInside && output.root.startsWith(scheme)) {
        output.isUsed = true;
        return output.staging + path.substring(end);
      }
    }
    return path;
  }

  /** Syncs and publishes the folder, unless the job never touched it. */
  public void commit() throws IOException {
    if (isUsed && OPEN.remove(this)) Host.call("commit", root, target);
  }

  /** Discards what was not committed. */
  @Override
  public void close() throws IOException {
    if (OPEN.remove(this)) Host.call("abort", root, target);
  }
}
