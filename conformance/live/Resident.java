import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.*;
import java.security.Permission;
import java.util.*;
import java.util.jar.JarFile;
import org.apache.hadoop.fs.FileUtil;

/**
 * Runs one "hadoop jar" after another in its working folder, since a JVM takes far longer to start than a small job to
 * run. The folder above is its own, and is deleted at the end of standard input.
 *
 * <p>For each line of input it reads ../arguments (the jar and its arguments, parted by NULs), writes ../stdout and
 * ../stderr, and prints the exit status.
 */
@SuppressWarnings("removal")
public class Resident {
  static final ByteArrayOutputStream OUT = new ByteArrayOutputStream(), ERR = new ByteArrayOutputStream();
  static Integer status;

  public static void main(String[] unused) throws Exception {
    PrintStream replies = System.out;
    System.setOut(new PrintStream(OUT, true));
    System.setErr(new PrintStream(ERR, true));
    System.setSecurityManager(new ExitTrap());
    while (System.in.read() == '\n') {
      OUT.reset();
      ERR.reset();
      status = null;
      run(Files.readString(Path.of("../arguments")).split("\0", -1));
      Files.write(Path.of("../stdout"), OUT.toByteArray());
      Files.write(Path.of("../stderr"), ERR.toByteArray());
      replies.println(status & 255);
    }
    FileUtil.fullyDelete(new File("..").getCanonicalFile());
    System.setSecurityManager(null);
    System.exit(0);
  }

  static void run(String[] words) throws Exception {
    try (JarFile jar = new JarFile(words[0])) {
      Class<?> program = Class.forName(jar.getManifest().getMainAttributes().getValue("Main-Class"));
      program.getMethod("main", String[].class).invoke(null, (Object) Arrays.copyOfRange(words, 1, words.length));
      ended(0);
    } catch (InvocationTargetException thrown) {
      if (status == null) thrown.getCause().printStackTrace();
      ended(1);
    }
    // The local runner tidies the working folder after it has reported the job's end.
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getClass().getName().endsWith("LocalJobRunner$Job")) thread.join();
    }
    // A cached file system would keep this job's block size.
    org.apache.hadoop.fs.FileSystem.closeAll();
  }

  /** The first status counts: a program may catch the trap's exception and exit again. */
  static void ended(int code) {
    if (status == null) status = code;
  }

  static class ExitTrap extends SecurityManager {
    @Override
    public void checkPermission(Permission permission) {}

    @Override
    public void checkExit(int code) {
      ended(code);
      throw new SecurityException("exit " + code);
    }
  }
}
