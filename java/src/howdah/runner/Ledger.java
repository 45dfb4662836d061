package howdah.runner;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;

/** The job as Howdah knows it, which is what {@code howdah status} shows. Its shuffle lasts as long as this does. */
final class Ledger implements Closeable {
  /** How many tasks should run at once. */
  final int threads;

  /** Whether Howdah knows the order of the job's keys, and has a shuffle for it. */
  final boolean shuffles;

  private final Link link;

  Ledger(JobID id, JobConf conf) throws IOException {
    List<String> settings = new ArrayList<>();
    for (Map.Entry<String, String> setting : conf.getPropsWithPrefix("howdah.").entrySet()) {
      settings.add("howdah." + setting.getKey());
      settings.add(setting.getValue());
    }
    settings.add(MRConfig.LOCAL_DIR);
    settings.add(conf.get(MRConfig.LOCAL_DIR));
    boolean maySort = canLeaveHadoopsShuffle(conf);
    link =
        new Link(
            "job",
            id,
            conf.getJobName().isEmpty() ? "java" : conf.getJobName(),
            conf.get(FileInputFormat.INPUT_DIR, conf.get("hbase.mapreduce.inputtable", "")),
            conf.get(FileOutputFormat.OUTDIR, conf.get("hbase.mapred.outputtable", "")),
            conf.getNumReduceTasks(),
            conf.get(MRJobConfig.COMBINE_CLASS_ATTR, conf.get("mapred.combiner.class")) != null,
            maySort ? conf.getMapOutputKeyClass().getName() : "",
            maySort ? conf.getOutputKeyComparator().getClass().getName() : "",
            settings.toArray());
    try {
      List<String> reply = link.reply();
      threads = Integer.parseInt(reply.get(0));
      shuffles = Boolean.parseBoolean(reply.get(1));
    } catch (IOException refusal) {
      link.close();
      throw refusal;
    }
  }

  /** Not if the job names plug-ins of its own, wants its spills encrypted, or has records that are not Writables. */
  private static boolean canLeaveHadoopsShuffle(JobConf conf) {
    return conf.getNumReduceTasks() > 0
        && MapTask.MapOutputBuffer.class.getName().equals(conf.getTrimmed(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR))
        && Shuffle.class.getName().equals(conf.getTrimmed(MRConfig.SHUFFLE_CONSUMER_PLUGIN))
        && !conf.getBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false)
        && isWritable(conf.getMapOutputKeyClass(), conf)
        && isWritable(conf.getMapOutputValueClass(), conf)
        && WritableComparable.class.isAssignableFrom(conf.getMapOutputKeyClass());
  }

  private static boolean isWritable(Class<?> type, JobConf conf) {
    Object serialization = new SerializationFactory(conf).getSerialization(type);
    return serialization != null && serialization.getClass() == WritableSerialization.class;
  }

  void start(Attempt attempt) throws IOException {
    link.send("start", attempt.task.getTaskID().getTaskType(), attempt.task.getPartition());
  }

  void stop(Attempt attempt) throws IOException {
    link.send("stop", attempt.task.getTaskID().getTaskType(), attempt.task.getPartition(), attempt.subject());
  }

  void end(JobStatus.State state, String why, Counters counters) throws IOException {
    List<Object> totals = new ArrayList<>();
    for (CounterGroup group : counters) {
      for (Counter counter : group) {
        totals.add(new Object[] {group.getDisplayName(), counter.getDisplayName(), counter.getValue()});
      }
    }
    link.send("end", state, why, totals.toArray());
    link.reply();
  }

  @Override
  public void close() throws IOException {
    link.close();
  }
}
