package howdah.runner;

import java.io.IOException;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.Counters.Counter;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapreduce.TaskCounter;

/**
 * Sends a map task's records to Howdah's shuffle. If the job has a combiner, they first go to a shuffle of the task's
 * own and come back grouped, and what the combiner makes of them is sent on.
 */
public final class Collector implements MapOutputCollector<Object, Object> {
  /** The combiner runs at the task's end, and whenever this much is waiting for it. */
  private static final long COMBINED_BYTES = 128 << 20;

  /** What ends each partition of a map's output in Hadoop: two markers and a checksum. */
  private static final int PARTITION_TRAILER = 6;

  private Attempt attempt;
  private Class<?> keyClass;
  private Class<?> valueClass;
  private Counter records;

  /** The size of each partition so far, as Hadoop would store it. */
  private long[] sizes;

  private RecordSender shuffled;

  /** What waits for the combiner. Null if the job has none, or nothing waits. */
  private RecordSender uncombined;

  private Reduction combiner;

  @Override
  public void init(Context context) throws IOException, ClassNotFoundException {
    JobConf conf = context.getJobConf();
    attempt = Attempt.current();
    keyClass = conf.getMapOutputKeyClass();
    valueClass = conf.getMapOutputValueClass();
    records = attempt.counter(TaskCounter.MAP_OUTPUT_RECORDS);
    sizes = new long[conf.getNumReduceTasks()];
    combiner = Reduction.combiner(attempt);
    shuffled = new RecordSender(new Link("write", attempt.job.id, attempt.task.getPartition()));
  }

  /** A mapper may write from several threads. */
  @Override
  public synchronized void collect(Object key, Object value, int partition) throws IOException {
    checkClasses(key, value);
    if (partition < 0 || partition >= sizes.length) {
      throw new IOException("Illegal partition for " + key + " (" + partition + ")");
    }
    if (combiner == null) {
      shuffle(key, value, partition);
    } else {
      if (uncombined == null) {
        uncombined = new RecordSender(new Link("group", attempt.job.id));
      }
      uncombined.send((Writable) key, (Writable) value, partition);
      if (uncombined.bytes + uncombined.lengthBytes >= COMBINED_BYTES) {
        combine();
      }
    }
    records.setValue(records.getValue() + 1);
  }

  private void checkClasses(Object key, Object value) throws IOException {
    if (key.getClass() != keyClass) {
      throw mismatch("key", keyClass, key);
    }
    if (value.getClass() != valueClass) {
      throw mismatch("value", valueClass, value);
    }
  }

  private static IOException mismatch(String part, Class<?> expected, Object given) {
    String classes = "expected " + expected.getName() + ", received " + given.getClass().getName();
    return new IOException("Type mismatch in " + part + " from map: " + classes);
  }

  private void shuffle(Object key, Object value, int partition) throws IOException {
    long before = shuffled.bytes + shuffled.lengthBytes;
    shuffled.send((Writable) key, (Writable) value, partition);
    sizes[partition] += shuffled.bytes + shuffled.lengthBytes - before;
  }

  /** As in Hadoop, each partition gets a new combiner, and what that writes stays in the partition. */
  private void combine() throws IOException {
    RecordSender sender = uncombined;
    uncombined = null;
    Counter combined = attempt.counter(TaskCounter.COMBINE_OUTPUT_RECORDS);
    try (Link link = sender.link) {
      finish(sender);
      attempt.counter(TaskCounter.MAP_OUTPUT_BYTES).increment(sender.bytes);
      for (int number = 0; number < sizes.length; number++) {
        int partition = number;
        SortedRecords groups = new SortedRecords(link, attempt, 0);
        if (!groups.isEmpty()) {
          combiner.run(
              groups,
              (key, value) -> {
                checkClasses(key, value);
                shuffle(key, value, partition);
                combined.setValue(combined.getValue() + 1);
              });
          groups.skipRest();
        }
      }
    } catch (Exception failure) {
      // The mapper may catch this, but records have been lost.
      attempt.fail(failure);
      throw new IOException("the combiner failed", failure);
    }
  }

  private void finish(RecordSender sender) throws IOException {
    attempt.counter(TaskCounter.SPILLED_RECORDS).increment(sender.finish());
  }

  @Override
  public synchronized void flush() throws IOException {
    if (uncombined != null) {
      combine();
    }
    finish(shuffled);
    attempt.counter(TaskCounter.MAP_OUTPUT_BYTES).increment(combiner == null ? shuffled.bytes : 0);
    attempt.counter(TaskCounter.COMBINE_INPUT_RECORDS);
    for (int partition = 0; partition < sizes.length; partition++) {
      attempt.job.partitionBytes.addAndGet(partition, sizes[partition] + PARTITION_TRAILER);
      attempt.counter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES).increment(sizes[partition] + PARTITION_TRAILER);
    }
  }

  @Override
  public void close() {
    IOUtils.closeStream(shuffled.link);
    IOUtils.closeStream(uncombined == null ? null : uncombined.link);
  }
}
