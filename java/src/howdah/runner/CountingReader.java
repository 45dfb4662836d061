package howdah.runner;

import java.io.IOException;
import org.apache.hadoop.mapred.Counters.Counter;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Counts a map task's records, and now and then reports its progress. */
final class CountingReader extends RecordReader<Object, Object> {
  private static final int RECORDS_PER_REPORT = 1024;

  private final Attempt attempt;
  private final RecordReader<?, ?> reader;
  private final Counter records;

  CountingReader(Attempt attempt, RecordReader<?, ?> reader) {
    this.attempt = attempt;
    this.reader = reader;
    records = attempt.counter(TaskCounter.MAP_INPUT_RECORDS);
  }

  /** Counts a record, and tells whether a report is due. */
  private static boolean count(Attempt attempt, Counter records) throws IOException {
    attempt.check();
    long before = records.getValue();
    records.setValue(before + 1);
    return before % RECORDS_PER_REPORT == 0;
  }

  @Override
  public void initialize(InputSplit split, TaskAttemptContext context) throws IOException, InterruptedException {
    reader.initialize(split, context);
  }

  @Override
  public boolean nextKeyValue() throws IOException, InterruptedException {
    boolean found = reader.nextKeyValue();
    if (found && count(attempt, records)) {
      attempt.reporter.setProgress(reader.getProgress());
    }
    return found;
  }

  @Override
  public Object getCurrentKey() throws IOException, InterruptedException {
    return reader.getCurrentKey();
  }

  @Override
  public Object getCurrentValue() throws IOException, InterruptedException {
    return reader.getCurrentValue();
  }

  @Override
  public float getProgress() throws IOException, InterruptedException {
    return reader.getProgress();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /** The same for the mapred API. */
  static final class Old implements org.apache.hadoop.mapred.RecordReader<Object, Object> {
    private final Attempt attempt;
    private final org.apache.hadoop.mapred.RecordReader<Object, Object> reader;
    private final Counter records;

    Old(Attempt attempt, org.apache.hadoop.mapred.RecordReader<Object, Object> reader) {
      this.attempt = attempt;
      this.reader = reader;
      records = attempt.counter(TaskCounter.MAP_INPUT_RECORDS);
    }

    @Override
    public synchronized boolean next(Object key, Object value) throws IOException {
      boolean found = reader.next(key, value);
      if (found && count(attempt, records)) {
        attempt.reporter.setProgress(reader.getProgress());
      }
      return found;
    }

    @Override
    public Object createKey() {
      return reader.createKey();
    }

    @Override
    public Object createValue() {
      return reader.createValue();
    }

    @Override
    public long getPos() throws IOException {
      return reader.getPos();
    }

    @Override
    public float getProgress() throws IOException {
      return reader.getProgress();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
