package howdah.runner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.Counters.Counter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.task.ReduceContextImpl;

/**
 * Hadoop's context for a reducer, with a short cut through the middle of a key's values.
 *
 * <p>That context is one record ahead of the reducer, and remembers the current key, the current value's length, and
 * whether the record ahead is in the group. Where a step changes none of these, it is taken here.
 */
final class GroupContext extends ReduceContextImpl<Object, Object, Object, Object> {
  private final SortedRecords records;
  private final Counter read;
  private final Values values;

  @SuppressWarnings({"rawtypes", "unchecked"})
  GroupContext(
      Attempt attempt, SortedRecords records, Counter groups, Counter read, RecordWriter out, RawComparator grouping)
      throws IOException, InterruptedException {
    super(
        attempt.conf,
        attempt.task.getTaskID(),
        records,
        groups,
        read,
        out,
        attempt.committer,
        attempt.reporter,
        grouping,
        (Class) attempt.conf.getMapOutputKeyClass(),
        (Class) attempt.conf.getMapOutputValueClass());
    this.records = records;
    this.read = read;
    values = new Values((ReduceContext.ValueIterator<Object>) super.getValues().iterator());
  }

  @Override
  public boolean nextKey() throws IOException, InterruptedException {
    values.hasBegun = false;
    return super.nextKey();
  }

  @Override
  public boolean nextKeyValue() throws IOException, InterruptedException {
    values.hasBegun = false;
    return super.nextKeyValue();
  }

  @Override
  public Iterable<Object> getValues() {
    return values;
  }

  private final class Values implements Iterable<Object>, ReduceContext.ValueIterator<Object> {
    private final ReduceContext.ValueIterator<Object> hadoops;

    /** Whether the reducer has had the current value. */
    boolean hasBegun;

    /** A reducer that marks its place leaves every step to Hadoop, which stores the values that it passes. */
    private boolean marks;

    Values(ReduceContext.ValueIterator<Object> hadoops) {
      this.hadoops = hadoops;
    }

    @Override
    public Iterator<Object> iterator() {
      return this;
    }

    @Override
    public boolean hasNext() {
      return hadoops.hasNext();
    }

    @Override
    public Object next() {
      if (!hasBegun || !records.isAmidLikeRecords() || !hadoops.hasNext()) {
        Object value = hadoops.next();
        hasBegun = !marks;
        return value;
      }
      try {
        Writable value = (Writable) getCurrentValue();
        // The key is read again, since the reducer may have changed it.
        records.read((Writable) getCurrentKey(), value);
        records.next();
        read.setValue(read.getValue() + 1);
        return value;
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    @Override
    public void mark() throws IOException {
      marks = true;
      hasBegun = false;
      hadoops.mark();
    }

    @Override
    public void reset() throws IOException {
      hadoops.reset();
    }

    @Override
    public void clearMark() throws IOException {
      hadoops.clearMark();
    }

    @Override
    public void resetBackupStore() throws IOException {
      hadoops.resetBackupStore();
    }
  }
}
