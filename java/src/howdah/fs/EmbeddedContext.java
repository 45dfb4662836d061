package howdah.fs;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;

/** The embedded namespace for programs that use FileContext. */
public final class EmbeddedContext extends DelegateToFileSystem {
  public EmbeddedContext(URI uri, Configuration conf) throws IOException, URISyntaxException {
    super(uri, new Embedded(), conf, "hdfs", uri.getAuthority() != null);
  }
}
