package org.apache.hadoop.mapred;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitIndex;
import org.apache.hadoop.util.Progress;
import org.apache.hadoop.util.ReflectionUtils;

/** What Howdah's runner needs of Hadoop's tasks that only this package may touch. */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class TaskAccess {
  private TaskAccess() {}

  /** A task that Hadoop's collector can work for, though it is never run. */
  public static Task mapTask(String jobFile, TaskAttemptID id, TaskSplitIndex split) {
    return new MapTask(jobFile, id, id.getTaskID().getId(), split, 1) {
      @Override
      public Progress getSortPhase() {
        return new Progress().addPhase();
      }

      /** The collector also throws what it reports. */
      @Override
      protected void reportFatalError(TaskAttemptID id, Throwable error, String message, boolean fastFail) {}
    };
  }

  public static Task.TaskReporter reporter(Task task) {
    task.getProgress().addPhase();
    return task.new TaskReporter(task.getProgress(), null);
  }

  public static TaskAttemptContext context(Task task, Reporter reporter) {
    return new TaskAttemptContextImpl(task.conf, task.getTaskID(), reporter);
  }

  public static Counters counters(Task task) {
    return task.getCounters();
  }

  public static String partName(Task task) {
    return Task.getOutputName(task.getPartition());
  }

  /** Closes a collector. Hadoop's own stops its spilling thread only when it is flushed, which a failed task is not. */
  public static void close(MapOutputCollector collector) throws IOException, InterruptedException {
    if (collector instanceof MapTask.MapOutputBuffer) {
      ((MapTask.MapOutputBuffer) collector).spillThread.interrupt();
    }
    collector.close();
  }

  public static ShuffleConsumerPlugin.Context shuffleContext(
      Task task, Task.TaskReporter reporter, Map<TaskAttemptID, MapOutputFile> maps) throws IOException {
    JobConf conf = task.conf;
    CompressionCodec codec =
        conf.getCompressMapOutput()
            ? ReflectionUtils.newInstance(conf.getMapOutputCompressorClass(DefaultCodec.class), conf)
            : null;
    Counters.Counter combined = reporter.getCounter(TaskCounter.COMBINE_OUTPUT_RECORDS);
    return new ShuffleConsumerPlugin.Context(
        task.getTaskID(),
        conf,
        FileSystem.getLocal(conf),
        silentTracker(),
        task.lDirAlloc,
        reporter,
        codec,
        conf.getCombinerClass(),
        conf.getCombinerClass() == null ? null : new Task.CombineOutputCollector(combined, reporter, conf),
        task.spilledRecordsCounter,
        reporter.getCounter(TaskCounter.COMBINE_INPUT_RECORDS),
        reporter.getCounter(TaskCounter.SHUFFLED_MAPS),
        reporter.getCounter(TaskCounter.REDUCE_SHUFFLE_BYTES),
        task.failedShuffleCounter,
        task.mergedMapOutputsCounter,
        task.taskStatus,
        new Progress(),
        new Progress(),
        new ReduceTask() {
          @Override
          public void statusUpdate(TaskUmbilicalProtocol tracker) {}
        },
        task.mapOutputFile,
        maps);
  }

  /** Hadoop's shuffle asks which maps have finished, even when it has been given their files. */
  private static TaskUmbilicalProtocol silentTracker() {
    return (TaskUmbilicalProtocol)
        Proxy.newProxyInstance(
            Task.class.getClassLoader(),
            new Class<?>[] {TaskUmbilicalProtocol.class},
            (proxy, method, arguments) ->
                method.getName().equals("getMapCompletionEvents")
                    ? new MapTaskCompletionEventsUpdate(TaskCompletionEvent.EMPTY_ARRAY, false)
                    : null);
  }

  /** The groups of values that a reducer of the mapred API gets. Only the values that it asks for are counted. */
  public static final class Groups extends Task.ValuesIterator<Object, Object> {
    private final Counters.Counter values;

    public Groups(RawKeyValueIterator records, RawComparator grouping, JobConf conf, Counters.Counter values)
        throws IOException {
      super(
          records,
          grouping,
          (Class) conf.getMapOutputKeyClass(),
          (Class) conf.getMapOutputValueClass(),
          conf,
          Reporter.NULL);
      this.values = values;
    }

    @Override
    public Object next() {
      values.setValue(values.getValue() + 1);
      return super.next();
    }
  }

  /** A job's distributed cache: local copies, and links to them in the working folder. */
  public static final class Cache implements Closeable {
    private final LocalDistributedCacheManager manager = new LocalDistributedCacheManager();

    /** Fetches the files, notes their places in {@code conf}, and returns a loader that has the job's libraries. */
    public ClassLoader fetch(JobConf conf, JobID id, ClassLoader parent) throws IOException {
      manager.setup(conf, id);
      return manager.hasLocalClasspaths() ? manager.makeClassLoader(parent) : parent;
    }

    @Override
    public void close() throws IOException {
      manager.close();
    }
  }
}
