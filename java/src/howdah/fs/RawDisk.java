package howdah.fs;

import howdah.JobOutput;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Local files. Without its native library, Hadoop's own class starts a process for each permission it gets or sets. */
class RawDisk extends RawLocalFileSystem {
  /** The bit of the first {@link PosixFilePermission}. The others follow it downwards. */
  private static final int OWNER_READ = 0400;

  @Override
  public File pathToFile(Path path) {
    return new File(JobOutput.redirect("file", super.pathToFile(path).getPath()));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = pathToFile(path);
    if (!file.exists()) throw new FileNotFoundException("File " + path + " does not exist");
    PosixFileAttributes found;
    try {
      found = Files.readAttributes(file.toPath(), PosixFileAttributes.class);
    } catch (NoSuchFileException e) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
    int mode = 0;
    for (PosixFilePermission bit : found.permissions()) mode |= OWNER_READ >> bit.ordinal();
    return new FileStatus(found.size(), found.isDirectory(), 1, getDefaultBlockSize(path),
        found.lastModifiedTime().toMillis(), found.lastAccessTime().toMillis(), new FsPermission((short) mode),
        found.owner().getName(), found.group().getName(), nameOf(path));
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    if (permission.getStickyBit()) {
      super.setPermission(path, permission);
      return;
    }
    Set<PosixFilePermission> bits = EnumSet.noneOf(PosixFilePermission.class);
    for (PosixFilePermission bit : PosixFilePermission.values()) {
      if ((permission.toShort() & OWNER_READ >> bit.ordinal()) != 0) bits.add(bit);
    }
    Files.setPosixFilePermissions(pathToFile(path).toPath(), bits);
  }

  private Path nameOf(Path path) {
    return new Path("file", null, super.pathToFile(path).getPath());
  }

  /** Counts the bytes that are read and written as another file system's. */
  void countIn(Statistics other) {
    statistics = other;
  }
}
