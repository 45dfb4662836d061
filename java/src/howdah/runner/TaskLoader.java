package howdah.runner;

/** Gives one task its own copy of each of the job's classes, and so its own static fields. */
final class TaskLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final JobClasses classes;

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
      return code == null ? shared : defineClass(name, code, 0, code.length, shared.getProtectionDomain());
    }
  }
}
