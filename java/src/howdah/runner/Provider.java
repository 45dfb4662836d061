package howdah.runner;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;

/** Takes the jobs that a program submits. Hadoop finds it as a service, ahead of its own local runner. */
public final class Provider extends ClientProtocolProvider {
  private static final String RUNNER = "howdah.java.runner";
  private static final String LIBJARS = "tmpjars";

  @Override
  public ClientProtocol create(Configuration conf) throws IOException {
    String framework = conf.getTrimmed(MRConfig.FRAMEWORK_NAME, "local");
    if (!Arrays.asList("local", "yarn", "classic").contains(framework)) {
      return null;
    }
    String runner = conf.getTrimmed(RUNNER, "howdah");
    if (!runner.equals("howdah") && !runner.equals("hadoop")) {
      throw new IOException(RUNNER + " is `" + runner + "`; it must be howdah or hadoop");
    }
    conf.set(MRConfig.FRAMEWORK_NAME, "local");
    if (runner.equals("hadoop")) {
      return null;
    }
    // As in Hadoop's local mode, where this decides the splits of the mapred API.
    conf.setInt(MRJobConfig.NUM_MAPS, 1);
    ship(conf, "tmpfiles", MRJobConfig.CACHE_FILES);
    ship(conf, "tmparchives", MRJobConfig.CACHE_ARCHIVES);
    ship(conf, LIBJARS, MRJobConfig.CACHE_FILES);
    return Tracker.create(conf);
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) {
    return null;
  }

  @Override
  public void close(ClientProtocol tracker) {}

  /**
   * Puts what a generic option lists straight into the distributed cache. Hadoop's client would first copy it to the
   * staging folder, and then look for the copy on the default file system.
   */
  private static void ship(Configuration conf, String option, String cache) {
    List<String> classPath = Arrays.asList(System.getProperty("java.class.path").split(File.pathSeparator));
    for (String listed : conf.getStringCollection(option)) {
      URI uri = parse(listed);
      if (option.equals(LIBJARS)) {
        String path = uri.getPath();
        // HBase lists its own jars and Hadoop's, which tasks have already.
        if ("file".equals(uri.getScheme()) && classPath.contains(path)) {
          continue;
        }
        append(conf, MRJobConfig.CLASSPATH_FILES, path);
      }
      append(conf, cache, uri.toString());
    }
    conf.unset(option);
  }

  /** The lists have URIs, and paths that are not escaped. */
  private static URI parse(String listed) {
    try {
      return new URI(listed);
    } catch (URISyntaxException unescaped) {
      return new Path(listed).toUri();
    }
  }

  private static void append(Configuration conf, String list, String item) {
    Collection<String> items = new LinkedHashSet<>(conf.getStringCollection(list));
    items.add(item);
    conf.set(list, String.join(",", items));
  }
}
