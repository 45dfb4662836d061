package howdah.runner;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;

/**
 * The plain data in a program's static fields when it submitted a job. Each task starts with a copy.
 *
 * <p>On a cluster a task sees none of it, but programs that have only ever run in Hadoop's local mode pass their
 * arguments this way. Other objects are not copied, so each task has what its class's initialiser made.
 */
final class Statics {
  /** A value that cannot change, a configuration, or the serialised form of anything else. */
  private final Map<Field, Object> values = new LinkedHashMap<>();

  void note(Class<?> type) {
    try {
      for (Field field : type.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && !type.isEnum()) {
          field.setAccessible(true);
          note(field, field.get(null));
        }
      }
    } catch (IllegalAccessException | RuntimeException | LinkageError unusable) {
      // A task that needs the class will say so.
    }
  }

  private void note(Field field, Object value) {
    boolean isArray = value != null && value.getClass().isArray();
    boolean isContainer = isArray || value instanceof Collection || value instanceof Map;
    if (isFinal(field) && !isContainer) {
      return;
    }
    if (value instanceof Configuration) {
      values.put(field, copy((Configuration) value));
    } else if (value instanceof Path || value instanceof Pattern) {
      values.put(field, value);
    } else if (isContainer || value instanceof Comparable && value instanceof Serializable) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
        out.flush();
        values.put(field, bytes.toByteArray());
      } catch (IOException | RuntimeException notPlainData) {
        // Like any other object, it is not copied.
      }
    }
  }

  private static boolean isFinal(Field field) {
    return Modifier.isFinal(field.getModifiers());
  }

  private static Configuration copy(Configuration conf) {
    return conf instanceof JobConf ? new JobConf(conf) : new Configuration(conf);
  }

  void copyTo(ClassLoader loader) throws IOException, ReflectiveOperationException {
    for (Map.Entry<Field, Object> noted : values.entrySet()) {
      Class<?> type = loader.loadClass(noted.getKey().getDeclaringClass().getName());
      if (type == noted.getKey().getDeclaringClass()) {
        continue;
      }
      Field field = type.getDeclaredField(noted.getKey().getName());
      field.setAccessible(true);
      Object value = noted.getValue();
      if (value instanceof byte[]) {
        value = read((byte[]) value, loader);
      } else if (value instanceof Configuration) {
        value = copy((Configuration) value);
        ((Configuration) value).setClassLoader(loader);
      }
      if (isFinal(field)) {
        refill(field.get(null), value);
      } else if (field.getType().isPrimitive() || field.getType().isInstance(value)) {
        field.set(null, value);
      }
    }
  }

  private static Object read(byte[] bytes, ClassLoader loader) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
            try {
              return Class.forName(type.getName(), false, loader);
            } catch (ClassNotFoundException primitive) {
              return super.resolveClass(type);
            }
          }
        }) {
      return in.readObject();
    }
  }

  @SuppressWarnings({"rawtypes", "unchecked"})
  private static void refill(Object container, Object contents) {
    try {
      if (container == null || container.equals(contents)) {
        return;
      } else if (container instanceof Map) {
        ((Map) container).clear();
        ((Map) container).putAll((Map) contents);
      } else if (container instanceof Collection) {
        ((Collection) container).clear();
        ((Collection) container).addAll((Collection) contents);
      } else if (Array.getLength(container) == Array.getLength(contents)) {
        System.arraycopy(contents, 0, container, 0, Array.getLength(contents));
      }
    } catch (UnsupportedOperationException constant) {
      // The program cannot have changed it either.
    }
  }
}
