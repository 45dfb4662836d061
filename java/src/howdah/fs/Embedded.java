package howdah.fs;

import howdah.Host;
import howdah.JobOutput;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** The embedded namespace. The host resolves and changes names, and this JVM reads and writes the plain files. */
public class Embedded extends FileSystem {
  /** The fields of one status in a reply. */
  private static final int STATUS_FIELDS = 10;

  private final RawDisk disk = new RawDisk();
  private URI uri;
  private Path home;
  private Path working;

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    setConf(conf);
    uri = URI.create("hdfs://" + (name.getRawAuthority() == null ? "/" : name.getRawAuthority()));
    home = new Path("hdfs", uri.getAuthority(), Host.call("mount", uri, "/")[0]);
    working = home;
    disk.initialize(disk.getUri(), conf);
    disk.countIn(statistics);
  }

  @Override
  public String getScheme() {
    return "hdfs";
  }

  @Override
  public URI getUri() {
    return uri;
  }

  /** The host has accepted this address, so it needs no token and no look-up. */
  @Override
  public String getCanonicalServiceName() {
    return null;
  }

  @Override
  protected int getDefaultPort() {
    return 8020;
  }

  @Override
  public Path getHomeDirectory() {
    return home;
  }

  @Override
  public Path getWorkingDirectory() {
    return working;
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    working = makeQualified(folder);
  }

  @Override
  @SuppressWarnings("deprecation")
  public long getDefaultBlockSize() {
    return getConf().getLongBytes("dfs.blocksize", 128 << 20);
  }

  @Override
  @SuppressWarnings("deprecation")
  public short getDefaultReplication() {
    return (short) getConf().getInt("dfs.replication", 1);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return status(makeQualified(path), call("status", path), 0);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    String[] reply = call("list", path);
    Path folder = makeQualified(path);
    FileStatus[] found = new FileStatus[reply.length / STATUS_FIELDS];
    for (int i = 0; i < found.length; i++) {
      String name = reply[i * STATUS_FIELDS];
      found[i] = status(name.isEmpty() ? folder : new Path(folder, new Path(null, null, name)), reply, i * STATUS_FIELDS);
    }
    return found;
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return disk.open(local(call("open", path)), bufferSize);
  }

  @Override
  public FSDataOutputStream create(Path path, FsPermission permission, boolean overwrite, int bufferSize,
      short replication, long blockSize, Progressable progress) throws IOException {
    short mode = masked(permission == null ? FsPermission.getFileDefault() : permission);
    return write(call("create", path, overwrite, mode, replication, blockSize), bufferSize);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) throws IOException {
    return write(call("open", path), bufferSize);
  }

  @Override
  public boolean truncate(Path path, long length) throws IOException {
    call("truncate", path, length);
    return true;
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    call("mkdirs", path, masked(permission == null ? FsPermission.getDirDefault() : permission));
    return true;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return Boolean.parseBoolean(call("rename", from, nameOf(to))[0]);
  }

  @Override
  public boolean delete(Path path, boolean isRecursive) throws IOException {
    return Boolean.parseBoolean(call("delete", path, isRecursive)[0]);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    call("change", path, "", "", permission.toShort(), "", "", "");
  }

  @Override
  public void setOwner(Path path, String owner, String group) throws IOException {
    call("change", path, owner == null ? "" : owner, group == null ? "" : group, "", "", "", "");
  }

  @Override
  public boolean setReplication(Path path, short replication) throws IOException {
    if (!getFileStatus(path).isFile()) return false;
    call("change", path, "", "", "", replication, "", "");
    return true;
  }

  @Override
  public void setTimes(Path path, long modified, long accessed) throws IOException {
    call("change", path, "", "", "", "", modified < 0 ? "" : modified, accessed < 0 ? "" : accessed);
  }

  @Override
  public FsStatus getStatus(Path path) throws IOException {
    String[] space = call("space", new Path("/"));
    return new FsStatus(Long.parseLong(space[0]), Long.parseLong(space[1]), Long.parseLong(space[2]));
  }

  private String[] call(String verb, Path path, Object... arguments) throws IOException {
    Object[] request = new Object[3 + arguments.length];
    request[0] = verb;
    request[1] = uri;
    request[2] = nameOf(path);
    System.arraycopy(arguments, 0, request, 3, arguments.length);
    return Host.call(request);
  }

  private String nameOf(Path path) {
    return JobOutput.redirect("hdfs", makeQualified(path).toUri().getPath());
  }

  private short masked(FsPermission permission) {
    return permission.applyUMask(FsPermission.getUMask(getConf())).toShort();
  }

  private FSDataOutputStream write(String[] reply, int bufferSize) throws IOException {
    return disk.append(local(reply), bufferSize, null);
  }

  private static Path local(String[] reply) {
    return new Path(new File(reply[0]).toURI());
  }

  private static FileStatus status(Path path, String[] fields, int at) {
    return new FileStatus(Long.parseLong(fields[at + 1]), Boolean.parseBoolean(fields[at + 2]),
        Integer.parseInt(fields[at + 3]), Long.parseLong(fields[at + 4]), Long.parseLong(fields[at + 5]),
        Long.parseLong(fields[at + 6]), new FsPermission(Short.parseShort(fields[at + 7])), fields[at + 8],
        fields[at + 9], path);
  }
}
