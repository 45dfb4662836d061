import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.KeyValueTextInputFormat;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Partitioner;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.MultipleTextOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** The mapred API with a key, a comparator, a partitioner and a format of its own, a cached file and a library. */
public class Features extends Configured implements Tool {
  public static class Score implements WritableComparable<Score> {
    String team;
    int points;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(team);
      out.writeInt(points);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      team = in.readUTF();
      points = in.readInt();
    }

    @Override
    public int compareTo(Score other) {
      return team.equals(other.team) ? Integer.compare(other.points, points) : team.compareTo(other.team);
    }
  }

  public static class ByTeam extends WritableComparator implements Partitioner<Score, Text> {
    public ByTeam() {
      super(Score.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Score) a).team.compareTo(((Score) b).team);
    }

    @Override
    public int getPartition(Score score, Text value, int parts) {
      return score.team.length() % parts;
    }

    @Override
    public void configure(JobConf job) {}
  }

  public static class Parse extends MapReduceBase implements Mapper<Text, Text, Score, Text> {
    private List<String> banned;
    private UnaryOperator<String> helper;

    @Override
    @SuppressWarnings("unchecked")
    public void configure(JobConf job) {
      try {
        banned = Files.readAllLines(java.nio.file.Path.of("banned"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      helper = (UnaryOperator<String>) ReflectionUtils.newInstance(job.getClassByNameOrNull("Helper"), job);
    }

    @Override
    public void map(Text team, Text points, OutputCollector<Score, Text> out, Reporter reporter) throws IOException {
      if (banned.contains(team.toString())) {
        reporter.incrCounter("teams", "banned", 1);
        return;
      }
      Score score = new Score();
      score.team = helper.apply(team.toString());
      score.points = Integer.parseInt(points.toString());
      out.collect(score, points);
    }
  }

  public static class Join extends MapReduceBase implements Reducer<Score, Text, Text, Text> {
    @Override
    public void reduce(Score score, Iterator<Text> values, OutputCollector<Text, Text> out, Reporter reporter)
        throws IOException {
      StringBuilder all = new StringBuilder();
      while (values.hasNext()) all.append(values.next()).append(';');
      out.collect(new Text(score.team), new Text(all.toString()));
    }
  }

  public static class FileForEachTeam extends MultipleTextOutputFormat<Text, Text> {
    @Override
    protected String generateFileNameForKeyValue(Text team, Text value, String name) {
      return team + "/" + name;
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    JobConf job = new JobConf(getConf(), Features.class);
    job.setInputFormat(KeyValueTextInputFormat.class);
    job.setMapperClass(Parse.class);
    job.setMapOutputKeyClass(Score.class);
    job.setPartitionerClass(ByTeam.class);
    job.setOutputValueGroupingComparator(ByTeam.class);
    job.setReducerClass(Join.class);
    job.setNumReduceTasks(2);
    job.setOutputFormat(FileForEachTeam.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.out.println(job.get("from.the.site"));
    return 40 + (int) JobClient.runJob(job).getCounters().findCounter("teams", "banned").getValue();
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Features(), args));
  }
}
