package howdah.runner;

import java.util.Map;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapred.TaskAccess;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.ReflectionUtils;

/** A reduce task, of either API. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class ReduceAttempt extends Attempt {
  private final Map<TaskAttemptID, MapOutputFile> maps;

  ReduceAttempt(RunningJob job, int number, Map<TaskAttemptID, MapOutputFile> maps) {
    super(job, new ReduceTask(job.file, job.attemptId(TaskType.REDUCE, number), number, maps.size(), 1));
    this.maps = maps;
  }

  @Override
  boolean usesNewApi() {
    return conf.getUseNewReducer();
  }

  @Override
  String subject() {
    return "partition " + task.getPartition();
  }

  @Override
  String place() {
    long read = counter(TaskCounter.REDUCE_INPUT_RECORDS).getValue();
    return "in " + subject() + ", with " + read + " of its records read";
  }

  @Override
  void work() throws Exception {
    Class<?> type = conf.getClassByName(conf.getTrimmed(MRConfig.SHUFFLE_CONSUMER_PLUGIN));
    ShuffleConsumerPlugin shuffle = (ShuffleConsumerPlugin) ReflectionUtils.newInstance(type, conf);
    shuffle.init(TaskAccess.shuffleContext(task, reporter, maps));
    try {
      RawKeyValueIterator records = shuffle.run();
      try (Output output = new Output(this, counter(TaskCounter.REDUCE_OUTPUT_RECORDS))) {
        Reduction.reducer(this).run(records, output);
      } finally {
        records.close();
      }
    } finally {
      shuffle.close();
    }
  }
}
