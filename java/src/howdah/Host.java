package howdah;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.util.ShutdownHookManager;

/**
 * The Howdah process that serves this JVM: its parent under {@code howdah jar}, and otherwise a child that is started
 * on first use. The requests and their format are in {@code crates/jvm/src/host}.
 */
public final class Host {
  private static final String VERSION = "1";
  private static final int PING_MILLIS = 250;

  private static DataOutputStream requests;
  private static DataInputStream replies;
  private static boolean isParent;

  private Host() {}

  /** A private local folder, which is deleted when this JVM ends, however it ends. */
  public static File scratch() throws IOException {
    return new File(call("scratch")[0]);
  }

  /** Starts Howdah's shuffle if need be, and returns the settings by which to reach it. */
  public static Map<String, String> shuffle() throws IOException {
    String[] reply = call("shuffle");
    Map<String, String> settings = new HashMap<>();
    for (int i = 0; i < reply.length; i += 2) settings.put(reply[i], reply[i + 1]);
    return settings;
  }

  /** Sends one request, and returns the fields of its reply. */
  public static synchronized String[] call(Object... request) throws IOException {
    if (requests == null) startChild();
    String outcome;
    String[] reply;
    try {
      requests.writeInt(request.length);
      for (Object field : request) {
        byte[] bytes = String.valueOf(field).getBytes(StandardCharsets.UTF_8);
        requests.writeInt(bytes.length);
        requests.write(bytes);
      }
      requests.flush();
      reply = new String[replies.readInt() - 1];
      outcome = readField();
      for (int i = 0; i < reply.length; i++) reply[i] = readField();
    } catch (IOException e) {
      // The parent was killed, and nobody waits for this JVM.
      if (isParent) Runtime.getRuntime().halt(137);
      throw new IOException("the Howdah process that serves this JVM has ended", e);
    }
    switch (outcome) {
      case "ok": return reply;
      case "absent": throw new FileNotFoundException(reply[0]);
      case "exists": throw new FileAlreadyExistsException(reply[0]);
      case "not-a-folder": throw new ParentNotDirectoryException(reply[0]);
      case "not-empty": throw new PathIsNotEmptyDirectoryException(reply[0]);
      default: throw new IOException(reply[0]);
    }
  }

  /** Connects to the parent through two pipes, and makes sure that this JVM does not outlive it. */
  static synchronized void attach(String requestPipe, String replyPipe) throws IOException {
    isParent = true;
    connect(new FileOutputStream(requestPipe), new FileInputStream(replyPipe));
    // It polls because a thread that is blocked in a read delays the JVM's exit by 300 ms.
    Thread watch = new Thread("howdah-parent") {
      @Override
      public void run() {
        while (true) {
          try {
            Thread.sleep(PING_MILLIS);
            call("hello", VERSION);
          } catch (InterruptedException | IOException e) {
            // Only the parent's end stops the watch, and then the call does not return.
          }
        }
      }
    };
    watch.setDaemon(true);
    watch.start();
  }

  private static void startChild() throws IOException {
    String[] lines;
    try (InputStream in = Host.class.getResourceAsStream("/howdah-host")) {
      if (in == null) throw new IOException("Howdah's settings are not on the class path; use all of `hadoop classpath`");
      // The program, and then the variables of its environment.
      lines = IOUtils.toString(in, StandardCharsets.UTF_8).split("\0");
    }
    ProcessBuilder builder = new ProcessBuilder(lines[0], "java-host").redirectError(ProcessBuilder.Redirect.INHERIT);
    for (int i = 1; i < lines.length; i += 2) builder.environment().put(lines[i], lines[i + 1]);
    Process child;
    try {
      child = builder.start();
    } catch (IOException e) {
      throw new IOException("cannot start Howdah; if it has moved, run `hadoop classpath` or `howdah link` again", e);
    }
    connect(child.getOutputStream(), child.getInputStream());
    call("hello", VERSION);
    if (ShutdownHookManager.get().isShutdownInProgress()) return;
    // After Hadoop has closed its file systems, wait for the child to clean up.
    ShutdownHookManager.get().addShutdownHook(() -> {
      try {
        child.getOutputStream().close();
        child.waitFor();
      } catch (IOException | InterruptedException e) {
        // The child ends anyway when this JVM does.
      }
    }, Integer.MIN_VALUE / 2);
  }

  private static void connect(OutputStream out, InputStream in) {
    requests = new DataOutputStream(new BufferedOutputStream(out));
    replies = new DataInputStream(new BufferedInputStream(in));
  }

  private static String readField() throws IOException {
    byte[] bytes = new byte[replies.readInt()];
    replies.readFully(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
