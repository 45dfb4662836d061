package howdah.runner;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.Counters.Counter;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.TaskAccess;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;

/** A task's part of the job's output, through the output format of either API. It counts what it is given. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class Output implements OutputCollector<Object, Object>, AutoCloseable {
  private final Attempt attempt;
  private final Counter records;
  private final RecordWriter writer;
  private final org.apache.hadoop.mapred.RecordWriter oldWriter;

  /** Where the part file is until the task commits. Null if the format has none. */
  private Path folder;

  Output(Attempt attempt, Counter records) throws IOException, InterruptedException {
    this.attempt = attempt;
    this.records = records;
    if (attempt.format != null) {
      writer = attempt.format.getRecordWriter(attempt.context);
      oldWriter = null;
      if (attempt.format instanceof org.apache.hadoop.mapreduce.lib.output.FileOutputFormat
          && attempt.committer instanceof FileOutputCommitter) {
        folder = ((FileOutputCommitter) attempt.committer).getWorkPath();
      }
    } else {
      org.apache.hadoop.mapred.OutputFormat format = attempt.conf.getOutputFormat();
      String name = TaskAccess.partName(attempt.task);
      oldWriter = format.getRecordWriter(FileSystem.get(attempt.conf), attempt.conf, name, attempt.reporter);
      writer = null;
      folder = format instanceof FileOutputFormat ? FileOutputFormat.getWorkOutputPath(attempt.conf) : null;
    }
  }

  @Override
  public void collect(Object key, Object value) throws IOException {
    try {
      if (writer != null) {
        writer.write(key, value);
      } else {
        oldWriter.write(key, value);
      }
    } catch (InterruptedException interruption) {
      throw interrupted(interruption);
    }
    records.setValue(records.getValue() + 1);
  }

  static IOException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return (IOException) new InterruptedIOException().initCause(cause);
  }

  @Override
  public void close() throws IOException {
    try {
      if (writer != null) {
        writer.close(attempt.context);
      } else {
        oldWriter.close(attempt.reporter);
      }
    } catch (InterruptedException interruption) {
      throw interrupted(interruption);
    }
    attempt.counter(FileOutputFormatCounter.BYTES_WRITTEN).increment(folder == null ? 0 : partBytes());
  }

  /** Like Hadoop's counter, this leaves out the files that a task writes on the side. */
  private long partBytes() throws IOException {
    String name = writer == null ? "part" : attempt.conf.get("mapreduce.output.basename", "part");
    FileSystem fs = folder.getFileSystem(attempt.conf);
    long bytes = 0;
    for (FileStatus file : fs.exists(folder) ? fs.listStatus(folder) : new FileStatus[0]) {
      bytes += file.isFile() && file.getPath().getName().startsWith(name + "-") ? file.getLen() : 0;
    }
    return bytes;
  }

  /** A collector, as a context of the mapreduce API wants it. */
  static final class Writer extends RecordWriter<Object, Object> {
    private final OutputCollector<Object, Object> out;

    Writer(OutputCollector<Object, Object> out) {
      this.out = out;
    }

    @Override
    public void write(Object key, Object value) throws IOException {
      out.collect(key, value);
    }

    @Override
    public void close(TaskAttemptContext context) {}
  }
}
