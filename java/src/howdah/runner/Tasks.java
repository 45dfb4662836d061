package howdah.runner;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MROutputFiles;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;

/** Runs a job's maps and then its reduces, each on several threads. */
final class Tasks {
  /** How often the job's thread looks whether the job has been stopped. A phase's end wakes it at once. */
  private static final long LOOK_MILLIS = 50;

  /** How long the tasks of a stopped job have to end. Users' code may never return. */
  private static final long GRACE_MILLIS = 1000;

  private final RunningJob job;
  private final Ledger ledger;
  private final Tally tally;
  private final JobClasses classes;
  private final List<Thread> workers = new ArrayList<>();

  Tasks(RunningJob job, Ledger ledger, Tally tally, JobClasses classes) {
    this.job = job;
    this.ledger = ledger;
    this.tally = tally;
    this.classes = classes;
  }

  /** Returns when all have succeeded, or the job has stopped. */
  void run(TaskSplitMetaInfo[] splits) throws InterruptedException {
    JobConf conf = job.conf;
    int reduces = conf.getNumReduceTasks();
    int mapThreads = conf.getInt("mapreduce.local.map.tasks.maximum", ledger.threads);
    int reduceThreads = Math.min(conf.getInt("mapreduce.local.reduce.tasks.maximum", ledger.threads), reduces);
    if (ledger.shuffles) {
      conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, Collector.class.getName());
      conf.set(MRConfig.SHUFFLE_CONSUMER_PLUGIN, Consumer.class.getName());
    } else if (reduces > 0) {
      // Each of Hadoop's collectors and shuffles sizes its buffers as if it had the heap to itself.
      long room = Runtime.getRuntime().maxMemory() / 2;
      mapThreads = (int) Math.min(mapThreads, (room >> 20) / Math.max(1, conf.getInt(MRJobConfig.IO_SORT_MB, 100)));
      conf.setIfUnset(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, Long.toString(room / Math.max(1, reduceThreads)));
    }
    Map<TaskAttemptID, MapOutputFile> maps = new ConcurrentHashMap<>();
    phase(
        splits.length,
        mapThreads,
        number -> {
          MapAttempt attempt = new MapAttempt(job, number, splits[number].getSplitIndex());
          run(attempt);
          // A task's files keep its whole configuration alive.
          boolean hasFiles = !ledger.shuffles && reduces > 0 && !job.isStopping();
          maps.put(attempt.task.getTaskID(), hasFiles ? attempt.task.getMapOutputFile() : new MROutputFiles());
        });
    if (!job.isStopping()) {
      phase(reduces, reduceThreads, number -> run(new ReduceAttempt(job, number, maps)));
    }
  }

  private void run(Attempt attempt) {
    tally.start(attempt);
    try {
      ledger.start(attempt);
      TaskLoader loader = classes.take();
      attempt.run(loader);
      classes.giveBack(loader);
      ledger.stop(attempt);
    } catch (Throwable failure) {
      attempt.fail(failure);
    }
    tally.finish(attempt, !job.isStopping());
  }

  private void phase(int count, int threads, IntConsumer task) throws InterruptedException {
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          try {
            for (int number; !job.isStopping() && (number = next.getAndIncrement()) < count; ) {
              task.accept(number);
            }
          } catch (Throwable failure) {
            job.fail(failure);
          }
        };
    workers.clear();
    while (workers.size() < Math.min(count, Math.max(1, threads))) {
      workers.add(startDaemon(work, "worker " + workers.size()));
    }
    for (Thread worker : workers) {
      while (worker.isAlive() && !job.isStopping()) {
        worker.join(LOOK_MILLIS);
      }
    }
    workers.forEach(Thread::interrupt);
    long deadline = System.currentTimeMillis() + GRACE_MILLIS;
    for (Thread worker : workers) {
      worker.join(Math.max(1, deadline - System.currentTimeMillis()));
    }
  }

  /** Closes what guards the output folder, but not while a task that would not stop might still write there. */
  void closeWhenEnded(Closeable guard) throws IOException {
    if (workers.stream().noneMatch(Thread::isAlive)) {
      guard.close();
      return;
    }
    Runnable closeLater =
        () -> {
          try {
            for (Thread worker : workers) {
              worker.join();
            }
            IOUtils.closeStream(guard);
          } catch (InterruptedException interruption) {
            // Howdah discards the folder when this JVM ends.
          }
        };
    startDaemon(closeLater, "cleaner");
  }

  private Thread startDaemon(Runnable work, String name) {
    Thread thread = new Thread(work, job.id + " " + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
