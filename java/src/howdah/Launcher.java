package howdah;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.util.RunJar;

/** Runs a program as Hadoop's RunJar does, except that the jar's own classes are not unpacked. */
public final class Launcher {
  private static final Pattern UNPACKED = Pattern.compile("classes/.*|(?!META-INF/).*(?<!\\.class)");

  private Launcher() {}

  /** The arguments are the two pipes to the parent, the jar or nothing, the main class, and then its own. */
  public static void main(String[] args) throws Throwable {
    Host.attach(args[0], args[1]);
    if (!args[2].isEmpty()) Thread.currentThread().setContextClassLoader(loaderOf(new File(args[2])));
    Method main = Class.forName(args[3], true, Thread.currentThread().getContextClassLoader())
        .getMethod("main", String[].class);
    // As `java` does, accept a class that is not public.
    main.setAccessible(true);
    try {
      main.invoke(null, (Object) Arrays.copyOfRange(args, 4, args.length));
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static ClassLoader loaderOf(File jar) throws IOException {
    File folder = new File(Host.scratch(), "jar");
    RunJar.unJar(jar, folder, UNPACKED);
    List<File> places = new ArrayList<>(Arrays.asList(folder, jar, new File(folder, "classes")));
    File[] libraries = new File(folder, "lib").listFiles();
    if (libraries != null) {
      Arrays.sort(libraries);
      places.addAll(Arrays.asList(libraries));
    }
    List<URL> urls = new ArrayList<>();
    for (File place : places) {
      if (place.exists()) urls.add(place.toURI().toURL());
    }
    return new URLClassLoader(urls.toArray(new URL[0]));
  }
}
