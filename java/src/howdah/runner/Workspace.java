package howdah.runner;

import howdah.Host;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.TaskAccess;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** A job's local folders and its distributed cache, none of which outlives it. */
final class Workspace {
  private static final String DEFAULT_FOLDERS = "${hadoop.tmp.dir}/mapred/local";

  private final Path submitted;
  private final String[] folders;
  private final Thread atExit = new Thread(this::remove);
  private TaskAccess.Cache cache;

  /** Points {@code conf} at the folders, and gives it a class loader with the job's libraries. */
  Workspace(JobID id, JobConf conf, Path submitted) throws IOException {
    this.submitted = submitted;
    boolean isDefault = DEFAULT_FOLDERS.equals(conf.getRaw(MRConfig.LOCAL_DIR));
    folders = isDefault ? new String[] {Host.scratch().getPath()} : conf.getTrimmedStrings(MRConfig.LOCAL_DIR);
    for (int n = 0; n < folders.length; n++) {
      folders[n] = new File(new Path(folders[n]).toUri().getPath(), id.toString()).getAbsolutePath();
    }
    conf.setStrings(MRConfig.LOCAL_DIR, folders);
    Runtime.getRuntime().addShutdownHook(atExit);
    if (conf.get(MRJobConfig.CACHE_FILES) != null || conf.get(MRJobConfig.CACHE_ARCHIVES) != null) {
      try {
        removeStaleLinks();
        cache = new TaskAccess.Cache();
        conf.setClassLoader(cache.fetch(conf, id, conf.getClassLoader()));
      } catch (IOException | RuntimeException failure) {
        close();
        throw failure;
      }
    }
  }

  /** A job that was killed has left its links in the working folder, where they would block this job's. */
  private static void removeStaleLinks() throws IOException {
    try (DirectoryStream<java.nio.file.Path> entries = Files.newDirectoryStream(Paths.get(""), Files::isSymbolicLink)) {
      for (java.nio.file.Path link : entries) {
        if (!Files.exists(link) && Files.readSymbolicLink(link).toString().matches(".*/job_local\\d+_\\d+/.*")) {
          Files.deleteIfExists(link);
        }
      }
    }
  }

  void close() {
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      // The hook finds nothing left to do.
    }
  }

  private synchronized void remove() {
    try (TaskAccess.Cache open = cache) {
      cache = null;
    } catch (IOException | RuntimeException failure) {
      System.err.println("warning: cannot remove the distributed cache: " + failure);
    }
    FileUtil.fullyDelete(new File(submitted.toUri().getPath()), true);
    for (String folder : folders) {
      FileUtil.fullyDelete(new File(folder), true);
    }
  }
}
