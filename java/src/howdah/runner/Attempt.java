package howdah.runner;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.Counters.Counter;
import org.apache.hadoop.mapred.FileOutputCommitter;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAccess;
import org.apache.hadoop.mapred.TaskAttemptContext;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/** The one attempt that a task gets: its own configuration and classes, and its commit. */
abstract class Attempt {
  private static final ThreadLocal<Attempt> CURRENT = new ThreadLocal<>();

  final RunningJob job;

  /** Hadoop's task, which is not run. It holds the counters, and plug-ins expect one. */
  final Task task;

  final Task.TaskReporter reporter;
  JobConf conf;
  TaskAttemptContext context;
  OutputCommitter committer;

  /** Null with the mapred API. */
  OutputFormat<?, ?> format;

  Attempt(RunningJob job, Task task) {
    this.job = job;
    this.task = task;
    reporter = TaskAccess.reporter(task);
  }

  /** The attempt on this thread, for the plug-ins, which Hadoop's interfaces do not tell. */
  static Attempt current() {
    return CURRENT.get();
  }

  abstract boolean usesNewApi();

  /** Reads the task's input and writes its output. */
  abstract void work() throws Exception;

  /** What the task reads or writes. */
  abstract String subject();

  /** Where in that it is, for a message. */
  abstract String place();

  final void run(ClassLoader classes) throws Exception {
    CURRENT.set(this);
    configure(classes);
    context = TaskAccess.context(task, reporter);
    format = usesNewApi() ? ReflectionUtils.newInstance(context.getOutputFormatClass(), conf) : null;
    committer = format == null ? conf.getOutputCommitter() : format.getOutputCommitter(context);
    Path output = FileOutputFormat.getOutputPath(conf);
    if (output != null) {
      boolean isStaged = committer instanceof FileOutputCommitter;
      FileOutputFormat.setWorkOutputPath(
          conf, isStaged ? ((FileOutputCommitter) committer).getTaskAttemptPath(context) : output);
    }
    committer.setupTask(context);
    work();
    // Two commits that both bring the same subfolder would race.
    synchronized (job.commits) {
      check();
      if (committer.needsTaskCommit(context)) {
        committer.commitTask(context);
      }
    }
  }

  private void configure(ClassLoader classes) throws IOException {
    conf = new JobConf(job.conf);
    conf.setClassLoader(classes);
    String[] folders = conf.getTrimmedStrings(MRConfig.LOCAL_DIR);
    for (int n = 0; n < folders.length; n++) {
      folders[n] += File.separator + task.getTaskID();
    }
    conf.setStrings(MRConfig.LOCAL_DIR, folders);
    conf.setBoolean(MRJobConfig.SKIP_RECORDS, false);
    task.localizeConfiguration(conf);
    task.setConf(conf);
  }

  final Counter counter(Enum<?> name) {
    return reporter.getCounter(name);
  }

  /** Throws if there is no point in going on. */
  final void check() throws IOException {
    if (job.isStopping()) {
      throw new InterruptedIOException("the job has stopped");
    }
  }

  /** Fails the job, whether or not the task's own code sees this. */
  final void fail(Throwable cause) {
    job.fail("Task " + task.getTaskID() + " failed " + place(), cause);
  }
}
