package howdah.runner;

import howdah.Host;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.authorize.AccessControlList;

/**
 * Answers the client's calls about jobs. Those about the cluster go to Hadoop's local runner, which is made only then,
 * since it starts a metrics system.
 */
final class Tracker implements InvocationHandler {
  private static final AtomicInteger SUBMITTED = new AtomicInteger();

  private final Map<JobID, RunningJob> jobs = new ConcurrentHashMap<>();
  private final Configuration conf;
  private LocalJobRunner hadoop;

  private Tracker(Configuration conf) {
    this.conf = conf;
  }

  static ClientProtocol create(Configuration conf) {
    Class<?>[] interfaces = {ClientProtocol.class};
    return (ClientProtocol) Proxy.newProxyInstance(Tracker.class.getClassLoader(), interfaces, new Tracker(conf));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    RunningJob job = arguments != null && arguments[0] instanceof JobID ? jobs.get(arguments[0]) : null;
    switch (method.getName()) {
      case "getNewJobID":
        return new JobID("local" + ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE), SUBMITTED.incrementAndGet());
      case "getStagingAreaDir":
      case "getSystemDir":
        return new Path(new File(Host.scratch(), "jobs").toURI()).toString();
      case "getQueueAdmins":
        return new AccessControlList(" ");
      case "submitJob":
        job = new RunningJob((JobID) arguments[0], new Path((String) arguments[1]), (Credentials) arguments[2]);
        jobs.put((JobID) arguments[0], job);
        job.start();
        return job.status();
      case "getJobStatus":
        return job == null ? null : job.status();
      case "getJobCounters":
        return job == null ? null : job.counters();
      case "getTaskCompletionEvents":
        return TaskCompletionEvent.EMPTY_ARRAY;
      case "killJob":
        if (job != null) {
          job.kill();
        }
        return null;
      default:
        try {
          return method.invoke(hadoop(), arguments);
        } catch (InvocationTargetException failure) {
          throw failure.getCause();
        }
    }
  }

  private synchronized LocalJobRunner hadoop() throws IOException {
    if (hadoop == null) {
      hadoop = new LocalJobRunner(conf);
    }
    return hadoop;
  }
}
