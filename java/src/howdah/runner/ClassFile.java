package howdah.runner;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;

/** Reads the constant pool of a class file, as chapter 4.4 of the JVM's specification lays it out. */
final class ClassFile {
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int INTERFACE_METHOD = 11;

  /** The size of an entry after its first two bytes, by its tag. */
  private static final int[] REST = {0, 0, 0, 2, 2, 6, 6, 0, 0, 2, 2, 2, 2, 0, 0, 1, 0, 2, 2, 0, 0};

  private ClassFile() {}

  /** The names of the classes whose fields or methods it uses. The JVM has already accepted the file. */
  static Set<String> classesUsedBy(byte[] code) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(code));
    in.skipBytes(8);
    int[] tags = new int[in.readUnsignedShort()];
    int[] links = new int[tags.length];
    String[] texts = new String[tags.length];
    for (int n = 1; n < tags.length; n += tags[n] == LONG || tags[n] == DOUBLE ? 2 : 1) {
      tags[n] = in.readUnsignedByte();
      if (tags[n] == UTF8) {
        texts[n] = in.readUTF();
      } else {
        links[n] = in.readUnsignedShort();
        in.skipBytes(REST[tags[n]]);
      }
    }
    Set<String> names = new LinkedHashSet<>();
    for (int n = 1; n < tags.length; n++) {
      if (tags[n] >= FIELD && tags[n] <= INTERFACE_METHOD && tags[links[n]] == CLASS) {
        names.add(texts[links[links[n]]].replace('/', '.'));
      }
    }
    return names;
  }
}
