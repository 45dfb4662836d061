package howdah.runner;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Gives a task its own copy of each of the job's classes, and so its own static fields. */
final class TaskLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  final Baseline baseline = new Baseline();

  private final JobClasses classes;
  private final Queue<Class<?>> copies = new ConcurrentLinkedQueue<>();

  TaskLoader(JobClasses classes) {
    super(classes.loader);
    this.classes = classes;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      Class<?> shared = getParent().loadClass(name);
      byte[] code = classes.codeToCopy(shared);
      if (code == null) {
        return shared;
      }
      Class<?> copy = defineClass(name, code, 0, code.length, shared.getProtectionDomain());
      copies.add(copy);
      return copy;
    }
  }

  /** Makes the classes as good as new, if that can be done. */
  boolean reset() {
    try {
      return baseline.restore(copies);
    } catch (IllegalAccessException | IOException | LinkageError unknownState) {
      return false;
    }
  }
}
