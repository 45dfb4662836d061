package howdah.fs;

import org.apache.hadoop.fs.LocalFileSystem;

/** The {@code file:} scheme. Like the rest of Howdah, it neither writes nor checks {@code .crc} files. */
public final class Disk extends LocalFileSystem {
  public Disk() {
    super(new RawDisk());
    setVerifyChecksum(false);
    setWriteChecksum(false);
  }
}
