package howdah.runner;

import howdah.Host;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A connection to Howdah. The framing is described in {@code crates/jvm/src/shuffle/wire.rs}. */
final class Link implements Closeable {
  /** The bytes of a frame's length. */
  static final int HEADER = 4;

  private static final String VERSION = "1";

  private final Socket socket = new Socket(Proxy.NO_PROXY);
  private final DataInputStream in;
  private final OutputStream out;

  /** The last frame that was received, which may be followed by other bytes. */
  byte[] frame = new byte[0];

  /** Connects, and sends the first message. */
  Link(Object... request) throws IOException {
    Map<String, String> service = Host.shuffle();
    socket.setTcpNoDelay(true);
    socket.connect(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), Integer.parseInt(service.get("port"))));
    in = new DataInputStream(socket.getInputStream());
    out = socket.getOutputStream();
    out.write(service.get("secret").getBytes(StandardCharsets.US_ASCII));
    send(VERSION, request);
  }

  /** Sends a message of each part's text. An array stands for its elements. */
  synchronized void send(Object... parts) throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    message.write(new byte[HEADER]);
    append(parts, new DataOutputStream(message));
    sendFrame(message.toByteArray(), message.size());
  }

  private static void append(Object part, DataOutputStream message) throws IOException {
    if (part instanceof Object[]) {
      for (Object element : (Object[]) part) {
        append(element, message);
      }
    } else {
      byte[] text = String.valueOf(part).getBytes(StandardCharsets.UTF_8);
      message.writeInt(text.length);
      message.write(text);
    }
  }

  /** Sends what comes before {@code end}, of which the first {@link #HEADER} bytes are free for the length. */
  void sendFrame(byte[] bytes, int end) throws IOException {
    ByteBuffer.wrap(bytes).putInt(end - HEADER);
    out.write(bytes, 0, end);
  }

  /** Fills {@link #frame}, and returns its length. */
  int receiveFrame() throws IOException {
    byte[] header = new byte[HEADER];
    in.readFully(header);
    int length = ByteBuffer.wrap(header).getInt();
    if (length > frame.length) {
      frame = new byte[Math.max(length, length + length / 8)];
    }
    in.readFully(frame, 0, length);
    return length;
  }

  /** The results in the next reply. If it is an error, that is thrown. */
  List<String> reply() throws IOException {
    int length = receiveFrame();
    List<String> texts = new ArrayList<>();
    for (ByteBuffer rest = ByteBuffer.wrap(frame, 0, length); rest.hasRemaining(); ) {
      byte[] text = new byte[rest.getInt()];
      rest.get(text);
      texts.add(new String(text, StandardCharsets.UTF_8));
    }
    if (!texts.remove(0).equals("ok")) {
      throw new IOException(texts.get(0));
    }
    return texts;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
