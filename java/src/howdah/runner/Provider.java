package howdah.runner;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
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
    dropJarsOnClassPath(conf);
    return Tracker.create(conf);
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) {
    return null;
  }

  @Override
  public void close(ClientProtocol tracker) {}

  /** HBase ships its own jars and Hadoop's with each job. Tasks have them already, so they need not be copied. */
  private static void dropJarsOnClassPath(Configuration conf) {
    List<String> classPath = Arrays.asList(System.getProperty("java.class.path").split(File.pathSeparator));
    List<String> shipped = new ArrayList<>();
    for (String jar : conf.getStringCollection(LIBJARS)) {
      if (!jar.startsWith("file:") || !classPath.contains(new Path(jar).toUri().getPath())) {
        shipped.add(jar);
      }
    }
    if (shipped.isEmpty()) {
      conf.unset(LIBJARS);
    } else {
      conf.set(LIBJARS, String.join(",", shipped));
    }
  }
}
