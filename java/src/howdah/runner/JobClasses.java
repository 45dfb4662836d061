package howdah.runner;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.CodeSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;

/**
 * Tells a job's own classes from those of the JDK, Hadoop and other libraries, which its tasks share.
 *
 * <p>They are those that Hadoop's loader does not have: the job's jar and its {@code -libjars}. Under a plain
 * {@code java -cp} that loader has everything. They are then those in a folder, or in a jar with a class that the job
 * names.
 */
final class JobClasses {
  private static final ClassLoader HADOOP = Configuration.class.getClassLoader();
  private static final Pattern CLASS_SETTING = Pattern.compile("mapred(uce)?\\..*(class|format)");

  /** The loader of the program that submitted the job. */
  final ClassLoader loader;

  private final Set<String> ownJars = new HashSet<>();
  private final Map<Class<?>, byte[]> code = new ConcurrentHashMap<>();
  private final Statics statics = new Statics();

  /** The classes that the job names, and those of the same program that they use. */
  private final Set<Class<?>> used = new LinkedHashSet<>();

  /** The loaders that finished tasks have left as good as new. */
  private final Queue<TaskLoader> spare = new ConcurrentLinkedQueue<>();

  JobClasses(Configuration conf) throws IOException {
    loader = conf.getClassLoader();
    for (Map.Entry<String, String> setting : conf) {
      String name = setting.getValue().trim();
      // The tutorials' programs are in the package of Hadoop's examples. Its other classes are no job's own.
      boolean isHadoops = name.startsWith("org.apache.hadoop.") && !name.startsWith("org.apache.hadoop.examples.");
      if (!isHadoops && CLASS_SETTING.matcher(setting.getKey()).matches()) {
        follow(name);
      }
    }
    used.forEach(statics::note);
  }

  /** A library that is packed into the job's jar is told from the program by the first two parts of its package. */
  private void follow(String named) throws IOException {
    String program = named.replaceFirst("^((?:[^.]+\\.){0,2}).*", "$1");
    Queue<String> pending = new ArrayDeque<>(Collections.singleton(named));
    for (String name; (name = pending.poll()) != null; ) {
      try {
        Class<?> type = Class.forName(name, false, loader);
        if (name.equals(named)) {
          ownJars.add(place(type));
        }
        byte[] file = codeToCopy(type);
        if (file != null && used.add(type)) {
          for (String next : ClassFile.classesUsedBy(file)) {
            if (program.isEmpty() ? !next.contains(".") : next.startsWith(program)) {
              pending.add(next);
            }
          }
        }
      } catch (ClassNotFoundException | LinkageError missing) {
        // A task that needs it will say so.
      }
    }
  }

  private static String place(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return source == null || source.getLocation() == null ? "" : source.getLocation().getPath();
  }

  private boolean isOwn(Class<?> type) {
    ClassLoader its = type.getClassLoader();
    if (its == HADOOP) {
      String place = place(type);
      return !place.equals(place(JobClasses.class)) && (place.endsWith("/") || ownJars.contains(place));
    }
    for (ClassLoader above = HADOOP; above != null; above = above.getParent()) {
      if (its == above) {
        return false;
      }
    }
    return its != null;
  }

  /** The class file of one of the job's own classes. Null for any other, and for one that was made at run time. */
  byte[] codeToCopy(Class<?> type) throws ClassNotFoundException {
    if (!type.isArray() && isOwn(type) && !code.containsKey(type)) {
      try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
        if (in != null) {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          IOUtils.copyBytes(in, bytes, 4096);
          code.put(type, bytes.toByteArray());
        }
      } catch (IOException failure) {
        throw new ClassNotFoundException(type.getName(), failure);
      }
    }
    return code.get(type);
  }

  /** A loader that no other task has, which becomes this thread's. */
  TaskLoader take() throws IOException, ReflectiveOperationException {
    TaskLoader reset = spare.poll();
    TaskLoader own = reset == null ? new TaskLoader(this) : reset;
    Thread.currentThread().setContextClassLoader(own);
    if (reset == null) {
      statics.copyTo(own);
      for (Class<?> type : used) {
        own.baseline.note(own.loadClass(type.getName()));
      }
    }
    return own;
  }

  void giveBack(TaskLoader own) {
    if (own.reset()) {
      spare.add(own);
    }
  }
}
