package howdah.runner;

import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.TaskAccess;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.FileSystemCounter;

/** A job's progress and counters, over the tasks that have finished and those that are running. */
final class Tally {
  private final Counters finished = new Counters();
  private final Set<Attempt> running = new HashSet<>();
  private final Counters fileTotals = new Counters();
  private int maps;
  private int reduces;

  Tally() {
    countFiles(-1);
  }

  synchronized void start(Attempt attempt) {
    running.add(attempt);
  }

  synchronized void finish(Attempt attempt, boolean succeeded) {
    running.remove(attempt);
    maps += succeeded && attempt.task.isMapTask() ? 1 : 0;
    reduces += succeeded && !attempt.task.isMapTask() ? 1 : 0;
    finished.incrAllCounters(new Counters(TaskAccess.counters(attempt.task)));
  }

  /** How many maps, or reduces, are done, with fractions. */
  synchronized float done(boolean ofMaps) {
    float done = ofMaps ? maps : reduces;
    for (Attempt attempt : running) {
      done += attempt.task.isMapTask() == ofMaps ? attempt.reporter.getProgress() : 0;
    }
    return done;
  }

  /** Adds or subtracts all that this JVM has read and written so far. */
  @SuppressWarnings("deprecation")
  private void countFiles(int sign) {
    for (FileSystem.Statistics files : FileSystem.getAllStatistics()) {
      String scheme = files.getScheme();
      fileTotals.findCounter(scheme, FileSystemCounter.BYTES_READ).increment(sign * files.getBytesRead());
      fileTotals.findCounter(scheme, FileSystemCounter.BYTES_WRITTEN).increment(sign * files.getBytesWritten());
    }
  }

  /** Counts what the JVM's file systems have done since the job began. */
  synchronized void end() {
    countFiles(1);
    finished.incrAllCounters(fileTotals);
  }

  synchronized Counters counters() {
    Counters all = new Counters(finished);
    for (Attempt attempt : running) {
      all.incrAllCounters(new Counters(TaskAccess.counters(attempt.task)));
    }
    return all;
  }
}
