package org.apache.hadoop.hdfs;

import howdah.fs.Embedded;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The embedded namespace under the name that programs give in {@code fs.hdfs.impl}, and cast to. */
public class DistributedFileSystem extends Embedded {
  @Override
  public HdfsDataOutputStreamBuilder createFile(Path path) {
    return new HdfsDataOutputStreamBuilder(this, path).create().overwrite(true);
  }

  /** How HBase creates HFiles on HDFS. Its hints about where to put blocks mean nothing on one disk. */
  public static final class HdfsDataOutputStreamBuilder
      extends FSDataOutputStreamBuilder<FSDataOutputStream, HdfsDataOutputStreamBuilder> {
    private HdfsDataOutputStreamBuilder(FileSystem fs, Path path) {
      super(fs, path);
    }

    @Override
    public HdfsDataOutputStreamBuilder getThisBuilder() {
      return this;
    }

    public HdfsDataOutputStreamBuilder favoredNodes(InetSocketAddress[] nodes) {
      return this;
    }

    public HdfsDataOutputStreamBuilder noLocalWrite() {
      return this;
    }

    public HdfsDataOutputStreamBuilder replicate() {
      return this;
    }

    @Override
    public FSDataOutputStream build() throws IOException {
      return getFS().create(getPath(), getPermission(), getFlags().contains(CreateFlag.OVERWRITE), getBufferSize(),
          getReplication(), getBlockSize(), getProgress());
    }
  }
}
