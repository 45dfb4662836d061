package howdah.runner;

import java.io.IOException;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;

/** Gives a reduce task its partition of Howdah's shuffle. */
public final class Consumer implements ShuffleConsumerPlugin<Object, Object> {
  private Context<Object, Object> context;
  private Link link;

  @Override
  public void init(Context<Object, Object> context) {
    this.context = context;
  }

  @Override
  public RawKeyValueIterator run() throws IOException {
    Attempt attempt = Attempt.current();
    int partition = attempt.task.getPartition();
    long bytes = attempt.job.partitionBytes.get(partition);
    context.getReduceShuffleBytes().increment(bytes);
    context.getShuffledMapsCounter().increment(context.getLocalMapFiles().size());
    context.getMergedMapOutputsCounter().increment(context.getLocalMapFiles().size());
    link = new Link("read", attempt.job.id, partition);
    return new SortedRecords(link, attempt, bytes);
  }

  @Override
  public void close() {
    IOUtils.closeStream(link);
  }
}
