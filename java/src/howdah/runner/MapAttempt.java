package howdah.runner;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.TaskAccess;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitIndex;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** A map task, of either API. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class MapAttempt extends Attempt {
  private final TaskSplitIndex index;
  private String subject = "its split";

  MapAttempt(RunningJob job, int number, TaskSplitIndex index) {
    super(job, TaskAccess.mapTask(job.file, job.attemptId(TaskType.MAP, number), index));
    this.index = index;
  }

  @Override
  boolean usesNewApi() {
    return conf.getUseNewMapper();
  }

  @Override
  String subject() {
    return subject;
  }

  @Override
  String place() {
    return "on " + subject + ", with " + counter(TaskCounter.MAP_INPUT_RECORDS).getValue() + " of its records read";
  }

  @Override
  void work() throws Exception {
    Object split = readSplit();
    subject = split.toString();
    if (split instanceof FileSplit) {
      counter(FileInputFormatCounter.BYTES_READ).increment(((FileSplit) split).getLength());
    } else if (split instanceof org.apache.hadoop.mapred.FileSplit) {
      org.apache.hadoop.mapred.FileSplit file = (org.apache.hadoop.mapred.FileSplit) split;
      counter(FileInputFormatCounter.BYTES_READ).increment(file.getLength());
      conf.set(MRJobConfig.MAP_INPUT_FILE, file.getPath().toString());
      conf.setLong(MRJobConfig.MAP_INPUT_START, file.getStart());
      conf.setLong(MRJobConfig.MAP_INPUT_PATH, file.getLength());
    } else {
      counter(FileInputFormatCounter.BYTES_READ);
    }

    if (conf.getNumReduceTasks() == 0) {
      try (Output output = new Output(this, counter(TaskCounter.MAP_OUTPUT_RECORDS))) {
        map(split, output);
      }
      return;
    }
    MapOutputCollector collector = newCollector();
    try {
      map(split, partitioned(collector));
      collector.flush();
    } finally {
      TaskAccess.close(collector);
    }
  }

  private Object readSplit() throws IOException, ClassNotFoundException {
    Path file = new Path(index.getSplitLocation());
    try (FSDataInputStream in = file.getFileSystem(conf).open(file, 4096)) {
      in.seek(index.getStartOffset());
      Deserializer<?> splits = new SerializationFactory(conf).getDeserializer(conf.getClassByName(Text.readString(in)));
      splits.open(in);
      Object split = splits.deserialize(null);
      counter(TaskCounter.SPLIT_RAW_BYTES).increment(in.getPos() - index.getStartOffset());
      return split;
    }
  }

  /** The first of the configured collectors that takes the job. */
  private MapOutputCollector newCollector() throws Exception {
    Exception refusal = new IOException(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR + " names no class");
    for (Class<?> type : conf.getClasses(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR)) {
      try {
        MapOutputCollector collector = (MapOutputCollector) ReflectionUtils.newInstance(type, conf);
        collector.init(new MapOutputCollector.Context((org.apache.hadoop.mapred.MapTask) task, conf, reporter));
        return collector;
      } catch (Exception failure) {
        refusal = failure;
      }
    }
    throw refusal;
  }

  /** As in Hadoop, the partitioner is not even made if there is one reducer. */
  private OutputCollector<Object, Object> partitioned(MapOutputCollector collector) throws ClassNotFoundException {
    int parts = conf.getNumReduceTasks();
    Partitioner modern =
        parts > 1 && usesNewApi() ? ReflectionUtils.newInstance(context.getPartitionerClass(), conf) : null;
    org.apache.hadoop.mapred.Partitioner old =
        parts > 1 && !usesNewApi() ? ReflectionUtils.newInstance(conf.getPartitionerClass(), conf) : null;
    return (key, value) -> {
      int partition = modern == null ? 0 : modern.getPartition(key, value, parts);
      if (old != null) {
        partition = old.getPartition(key, value, parts);
      }
      try {
        collector.collect(key, value, partition);
      } catch (InterruptedException interruption) {
        throw Output.interrupted(interruption);
      }
    };
  }

  private void map(Object split, OutputCollector<Object, Object> out) throws Exception {
    if (usesNewApi()) {
      Mapper mapper = ReflectionUtils.newInstance(context.getMapperClass(), conf);
      InputFormat input = ReflectionUtils.newInstance(context.getInputFormatClass(), conf);
      InputSplit part = (InputSplit) split;
      try (RecordReader reader = new CountingReader(this, input.createRecordReader(part, context))) {
        MapContextImpl inner =
            new MapContextImpl(conf, task.getTaskID(), reader, new Output.Writer(out), committer, reporter, part);
        Mapper.Context mapContext = new WrappedMapper().getMapContext(inner);
        reader.initialize(part, mapContext);
        mapper.run(mapContext);
      }
    } else {
      org.apache.hadoop.mapred.InputSplit part = (org.apache.hadoop.mapred.InputSplit) split;
      reporter.setInputSplit(part);
      try (CountingReader.Old reader =
          new CountingReader.Old(this, conf.getInputFormat().getRecordReader(part, conf, reporter))) {
        MapRunnable runner = ReflectionUtils.newInstance(conf.getMapRunnerClass(), conf);
        runner.run(reader, out, reporter);
      }
    }
  }
}
