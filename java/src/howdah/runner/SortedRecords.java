package howdah.runner;

import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.Progress;

/** One partition, as it comes from the shuffle in batches. */
final class SortedRecords implements RawKeyValueIterator {
  private final Link link;
  private final Attempt attempt;
  private final DataInputBuffer key = new DataInputBuffer();
  private final DataInputBuffer value = new DataInputBuffer();
  private final UnlockedSerialization.Reader reader = new UnlockedSerialization.Reader(null, null);
  private final Progress progress = new Progress();
  private byte[] batch;
  private int at;
  private int end;
  private int keyStart;
  private int keyLength;
  private int valueLength;
  private int valuesLeft;
  private boolean hasNewLength;
  private boolean hasNewKey;
  private boolean hasEnded;

  /** The size of the partition, or 0 if its progress is of no interest. */
  private final long expectedBytes;

  private long receivedBytes;

  SortedRecords(Link link, Attempt attempt, long expectedBytes) {
    this.link = link;
    this.attempt = attempt;
    this.expectedBytes = expectedBytes;
  }

  @Override
  public boolean next() throws IOException {
    hasNewKey = false;
    if (valuesLeft == 0 && !nextKey()) {
      return false;
    }
    valuesLeft--;
    int length = readVarint();
    hasNewLength = length != valueLength;
    valueLength = length;
    at += length;
    return true;
  }

  /** Whether this record has the key and the length of the one before, and the next one has that key too. */
  boolean isAmidLikeRecords() {
    return valuesLeft > 0 && !hasNewKey && !hasNewLength;
  }

  void read(Writable key, Writable value) throws IOException {
    reader.fill(key, batch, keyStart, keyLength);
    reader.fill(value, batch, at - valueLength, valueLength);
  }

  private boolean nextKey() throws IOException {
    if (isEmpty()) {
      return false;
    }
    keyLength = readVarint();
    keyStart = at;
    at += keyLength;
    int count = readVarint();
    valuesLeft = count >>> 1;
    hasNewKey = (count & 1) == 1;
    return true;
  }

  /** Whether no record is left. */
  boolean isEmpty() throws IOException {
    if (at == end && !hasEnded) {
      attempt.check();
      at = 0;
      end = link.receiveFrame();
      batch = link.frame;
      receivedBytes += end;
      if (expectedBytes > 0) {
        attempt.reporter.setProgress(Math.min(1, (float) receivedBytes / expectedBytes));
      }
      if (end == 0) {
        hasEnded = true;
        link.reply();
      }
    }
    return hasEnded;
  }

  /** Passes what is left, so that the link is at the next partition. */
  void skipRest() throws IOException {
    do {
      at = end;
    } while (!isEmpty());
  }

  /**
   * Stands in for the job's comparator where Hadoop's context asks whether the record that it has just moved to has
   * the key of the one before. The shuffle knows that.
   */
  <K> RawComparator<K> sameKey() {
    return new RawComparator<K>() {
      @Override
      public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
        return hasNewKey ? -1 : 0;
      }

      @Override
      public int compare(K a, K b) {
        return hasNewKey ? -1 : 0;
      }
    };
  }

  private int readVarint() {
    int number = batch[at++];
    if (number < 0) {
      return number & 0x7f | readVarint() << 7;
    }
    return number;
  }

  @Override
  public DataInputBuffer getKey() {
    key.reset(batch, keyStart, keyLength);
    return key;
  }

  @Override
  public DataInputBuffer getValue() {
    value.reset(batch, at - valueLength, valueLength);
    return value;
  }

  @Override
  public Progress getProgress() {
    return progress;
  }

  @Override
  public void close() {}
}
