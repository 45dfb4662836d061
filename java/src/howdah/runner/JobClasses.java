package howdah.runner;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.security.CodeSource;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

  /** The loader of the program that submitted the job. */
  final ClassLoader loader;

  private final Set<String> ownJars = new HashSet<>();
  private final Map<Class<?>, byte[]> code = new ConcurrentHashMap<>();
  private final Statics statics = new Statics();

  /** {@code callers} is the stack from which the job was submitted. */
  JobClasses(Configuration conf, ClassLoader loader, StackTraceElement[] callers) {
    this.loader = loader;
    Set<Class<?>> named = new LinkedHashSet<>();
    for (Map.Entry<String, String> setting : conf) {
      if (setting.getKey().matches("mapred(uce)?\\..*(class|format)")) {
        addWithRelatives(setting.getValue().trim(), named);
      }
    }
    for (Class<?> type : named) {
      if (!new File(place(type)).getName().matches("(hadoop-(common|mapreduce-client|streaming)|hbase-).*-\\d.*")) {
        ownJars.add(place(type));
      }
    }
    for (StackTraceElement caller : callers) {
      addWithRelatives(caller.getClassName(), named);
    }
    for (Class<?> type : named) {
      if (isOwn(type) && !Proxy.isProxyClass(type)) {
        statics.note(type);
      }
    }
  }

  private void addWithRelatives(String name, Set<Class<?>> found) {
    // Hadoop's defaults name classes that the job never needs.
    if (name.startsWith("org.apache.hadoop.") && !name.startsWith("org.apache.hadoop.examples.")) {
      return;
    }
    try {
      Class<?> type = Class.forName(name, false, loader);
      if (found.add(type)) {
        for (Class<?> relative : new Class<?>[] {type.getEnclosingClass(), type.getSuperclass()}) {
          addWithRelatives(relative == null ? "" : relative.getName(), found);
        }
      }
    } catch (ClassNotFoundException | LinkageError notAClass) {
      // A task that needs it will say so.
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
    if (isOwn(type) && !code.containsKey(type)) {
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

  /** A loader for one task, which becomes this thread's. */
  ClassLoader forTask() throws IOException, ReflectiveOperationException {
    ClassLoader own = new TaskLoader(this);
    Thread.currentThread().setContextClassLoader(own);
    statics.copyTo(own);
    return own;
  }
}
