package howdah.runner;

import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.Counters.Counter;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.TaskAccess;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.mapreduce.task.ReduceContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Passes sorted records through a reducer or a combiner, of either API. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class Reduction {
  private final Attempt attempt;
  private final JobConf conf;
  private final Class<?> type;
  private final boolean usesNewApi;
  private final RawComparator grouping;
  private final boolean groupsEqualKeys;

  /** Null for a combiner, whose groups are not counted. */
  private final Counter groups;

  private final Counter values;

  private Reduction(Attempt attempt, Class<?> type, boolean usesNewApi, boolean isCombiner) {
    this.attempt = attempt;
    this.type = type;
    this.usesNewApi = usesNewApi;
    conf = attempt.conf;
    grouping = isCombiner ? conf.getCombinerKeyGroupingComparator() : conf.getOutputValueGroupingComparator();
    groupsEqualKeys = grouping.getClass() == conf.getOutputKeyComparator().getClass();
    groups = isCombiner ? null : attempt.counter(TaskCounter.REDUCE_INPUT_GROUPS);
    values = attempt.counter(isCombiner ? TaskCounter.COMBINE_INPUT_RECORDS : TaskCounter.REDUCE_INPUT_RECORDS);
  }

  static Reduction reducer(Attempt attempt) throws ClassNotFoundException {
    boolean isNew = attempt.conf.getUseNewReducer();
    Class<?> type = isNew ? attempt.context.getReducerClass() : attempt.conf.getReducerClass();
    return new Reduction(attempt, type, isNew, false);
  }

  /** Null if the job has none. */
  static Reduction combiner(Attempt attempt) throws ClassNotFoundException {
    Class<?> old = attempt.conf.getCombinerClass();
    Class<?> type = old == null ? attempt.context.getCombinerClass() : old;
    return type == null ? null : new Reduction(attempt, type, old == null, true);
  }

  void run(RawKeyValueIterator records, OutputCollector<Object, Object> out) throws Exception {
    Object reducer = ReflectionUtils.newInstance(type, conf);
    if (usesNewApi) {
      ((Reducer) reducer).run(new WrappedReducer().getReducerContext(context(records, out)));
      return;
    }
    try (org.apache.hadoop.mapred.Reducer old = (org.apache.hadoop.mapred.Reducer) reducer) {
      TaskAccess.Groups all =
          UnlockedSerialization.during(conf, () -> new TaskAccess.Groups(records, grouping, conf, values));
      for (; all.more(); all.nextKey()) {
        if (groups != null) {
          groups.setValue(groups.getValue() + 1);
        }
        old.reduce(all.getKey(), all, out, attempt.reporter);
      }
    }
  }

  private ReduceContext context(RawKeyValueIterator records, OutputCollector<Object, Object> out) throws Exception {
    if (records instanceof SortedRecords) {
      SortedRecords sorted = (SortedRecords) records;
      RawComparator comparator = groupsEqualKeys ? sorted.sameKey() : grouping;
      return UnlockedSerialization.during(
          conf, () -> new GroupContext(attempt, sorted, groups, values, new Output.Writer(out), comparator));
    }
    return UnlockedSerialization.during(
        conf,
        () ->
            new ReduceContextImpl(
                conf,
                attempt.task.getTaskID(),
                records,
                groups,
                values,
                new Output.Writer(out),
                attempt.committer,
                attempt.reporter,
                grouping,
                conf.getMapOutputKeyClass(),
                conf.getMapOutputValueClass()));
  }
}
