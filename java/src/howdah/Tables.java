package howdah;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.security.UserProvider;

/**
 * Points HBase's client at the tables that Howdah sees.
 *
 * <p>The 1.x and 2.x clients both make their user provider just before they connect, and give it the connection's
 * configuration. So a server is started only for a program that uses tables.
 */
public final class Tables extends UserProvider {
  private static final String QUORUM = "hbase.zookeeper.quorum";
  private static final String PORT = "hbase.zookeeper.property.clientPort";

  @Override
  public void setConf(Configuration conf) {
    super.setConf(conf);
    if (conf == null) return;
    try {
      String[] server = Host.call("tables", chosenQuorum(conf), conf.get(PORT, "2181"));
      if (server.length == 0) return;
      conf.set(QUORUM, server[0]);
      conf.set(PORT, server[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Nothing if the quorum is only HBase's default, which would be whatever else listens on this machine. */
  private static String chosenQuorum(Configuration conf) {
    String[] sources = conf.getPropertySources(QUORUM);
    boolean isDefault = sources != null && sources.length > 0 && sources[0].endsWith("hbase-default.xml");
    return isDefault ? "" : conf.get(QUORUM, "");
  }
}
