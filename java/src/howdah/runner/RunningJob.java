package howdah.runner;

import howdah.JobOutput;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.JobStatus.State;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.util.ReflectionUtils;

/** A submitted job. Its thread sets it up, runs the maps and then the reduces, and commits or aborts. */
final class RunningJob implements Runnable {
  /** The client logs each change of progress that it sees, and it looks far more often than this. */
  private static final long PROGRESS_NANOS = 1_000_000_000;

  private static final String FILE_BUFFER = "io.file.buffer.size";
  private static final int HADOOPS_FILE_BUFFER = 4096;

  final JobID id;
  final JobConf conf;

  /** The job's configuration, as the client wrote it. */
  final String file;

  /** What the maps have sent to each partition of Howdah's shuffle. */
  final AtomicLongArray partitionBytes;

  /** Held while a task commits. */
  final Object commits = new Object();

  private final TaskSplitMetaInfo[] splits;
  private final Workspace workspace;
  private final Tasks tasks;
  private final Ledger ledger;
  private final Tally tally = new Tally();
  private final long startTime = System.currentTimeMillis();

  /** How the job is going to end, once that is anything but success. */
  private volatile State doom;

  private boolean isCommitted;
  private String why = "NA";
  private volatile JobStatus status;
  private long statusTime;

  RunningJob(org.apache.hadoop.mapreduce.JobID id, Path submitted, Credentials credentials) throws IOException {
    this.id = JobID.downgrade(id);
    file = new Path(submitted, "job.xml").toString();
    conf = new JobConf(new Path(file));
    conf.setCredentials(credentials);
    if (conf.getInt(FILE_BUFFER, HADOOPS_FILE_BUFFER) == HADOOPS_FILE_BUFFER) {
      conf.setInt(FILE_BUFFER, 64 << 10);
    }
    splits = SplitMetaInfoReader.readSplitMetaInfo(id, FileSystem.getLocal(conf), conf, submitted);
    partitionBytes = new AtomicLongArray(conf.getNumReduceTasks());
    workspace = new Workspace(this.id, conf, submitted);
    try {
      JobClasses classes = new JobClasses(conf);
      ledger = new Ledger(id, conf);
      tasks = new Tasks(this, ledger, tally, classes);
    } catch (IOException | RuntimeException | Error refusal) {
      workspace.close();
      throw refusal;
    }
    publish(State.RUNNING);
  }

  /** The job goes on even if the program's own threads end. */
  void start() {
    Thread thread = new Thread(this, id.toString());
    thread.setContextClassLoader(conf.getClassLoader());
    thread.start();
  }

  TaskAttemptID attemptId(TaskType type, int number) {
    return new TaskAttemptID(new TaskID(id, type, number), 0);
  }

  @Override
  public void run() {
    try {
      JobOutput output = JobOutput.begin(conf);
      try (Closeable guard = () -> tasks.closeWhenEnded(output)) {
        runAndCommit(output);
      }
    } catch (Throwable failure) {
      fail(failure);
    }
    // A kill that comes after the commit is too late.
    State state = isCommitted ? State.SUCCEEDED : doom;
    try (Ledger record = ledger) {
      workspace.close();
      tally.end();
      record.end(state, why, counters());
    } catch (IOException | RuntimeException failure) {
      System.err.println("warning: " + id + " is not recorded: " + failure);
    } finally {
      publish(state);
    }
  }

  private void runAndCommit(JobOutput output) throws Exception {
    JobContext context = new JobContextImpl(conf, id);
    OutputCommitter committer = newCommitter();
    try {
      committer.setupJob(context);
      tasks.run(splits);
      if (!isStopping()) {
        committer.commitJob(context);
        output.commit();
        isCommitted = true;
        return;
      }
    } catch (Throwable failure) {
      fail(failure);
    }
    committer.abortJob(context, doom);
  }

  private OutputCommitter newCommitter() throws Exception {
    if (!conf.getUseNewMapper()) {
      return conf.getOutputCommitter();
    }
    TaskAttemptContext context = new TaskAttemptContextImpl(conf, attemptId(TaskType.MAP, 0));
    return ReflectionUtils.newInstance(context.getOutputFormatClass(), conf).getOutputCommitter(context);
  }

  boolean isStopping() {
    return doom != null;
  }

  void fail(Throwable cause) {
    fail("Job " + id + " failed", cause);
  }

  /** Reports the job's first failure. What goes wrong after that is mostly the other tasks being stopped. */
  void fail(String what, Throwable cause) {
    if (stop(State.FAILED, what + ": " + cause)) {
      StringWriter trace = new StringWriter();
      cause.printStackTrace(new PrintWriter(trace));
      System.err.print(what + ":" + System.lineSeparator() + trace);
    }
  }

  void kill() {
    stop(State.KILLED, "it was killed by the program");
  }

  private synchronized boolean stop(State state, String reason) {
    if (isStopping()) {
      return false;
    }
    why = reason;
    doom = state;
    return true;
  }

  synchronized JobStatus status() {
    if (!status.isJobComplete() && System.nanoTime() - statusTime >= PROGRESS_NANOS) {
      publish(State.RUNNING);
    }
    return status;
  }

  private synchronized void publish(State state) {
    boolean isDone = state == State.SUCCEEDED;
    float mapped = isDone ? 1 : tally.done(true) / Math.max(1, splits.length);
    int reduces = partitionBytes.length();
    float reduced = isDone && reduces > 0 ? 1 : tally.done(false) / Math.max(1, reduces);
    String user = conf.getUser();
    status =
        new JobStatus(
            id, 1, mapped, reduced, isDone ? 1 : 0, state, JobPriority.NORMAL, user, conf.getJobName(), file, "") {
          {
            setStartTime(startTime);
            setFinishTime(state == State.RUNNING ? 0 : System.currentTimeMillis());
            setFailureInfo(why);
          }
        };
    statusTime = System.nanoTime();
  }

  Counters counters() {
    return tally.counters();
  }
}
