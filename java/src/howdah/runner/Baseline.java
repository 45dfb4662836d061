package howdah.runner;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/**
 * The static fields of a task's classes before it ran. If they can all be put back, the next task may have the same
 * classes, whose code has been compiled by then.
 */
final class Baseline {
  /** The classes of values that have no state for a task to change. */
  private static final Pattern CONSTANT =
      Pattern.compile(
          "java\\.lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double)|java\\.util\\.regex\\.Pattern"
              + "|org\\.apache\\.hadoop\\.fs\\.Path|(org\\.slf4j|org\\.apache\\.(log4j|commons\\.logging))\\..*Log.*");

  /** The classes of values whose whole state is in what they write. */
  private static final Pattern RESTORABLE =
      Pattern.compile(
          "org\\.apache\\.hadoop\\.io\\.(Text|(Null|Boolean|Byte|Short|V?Int|V?Long|Float|Double)Writable)");

  private final Set<Class<?>> noted = new HashSet<>();
  private final Map<Field, Object> values = new HashMap<>();
  private final Map<Field, byte[]> contents = new HashMap<>();

  /** Initialises a class, and notes its fields if they are all of the kinds that can be put back. */
  void note(Class<?> type) throws IllegalAccessException {
    try {
      noteFields(type);
    } catch (LinkageError unusable) {
      // A task that needs the class will say so.
    }
  }

  private void noteFields(Class<?> type) throws IllegalAccessException {
    for (Field field : type.getDeclaredFields()) {
      if (mayChange(field)) {
        field.setAccessible(true);
        Object value = field.get(null);
        if (value != null && RESTORABLE.matcher(value.getClass().getName()).matches()) {
          contents.put(field, WritableUtils.toByteArray((Writable) value));
        } else if (value != null && !CONSTANT.matcher(value.getClass().getName()).matches()) {
          return;
        }
        values.put(field, value);
      }
    }
    noted.add(type);
  }

  /** Puts the fields back. Returns false if one of the classes has state that this does not cover. */
  boolean restore(Iterable<Class<?>> classes) throws IllegalAccessException, IOException {
    for (Class<?> type : classes) {
      for (Field field : noted.contains(type) ? new Field[0] : type.getDeclaredFields()) {
        if (mayChange(field)) {
          return false;
        }
      }
    }
    DataInputBuffer in = new DataInputBuffer();
    for (Map.Entry<Field, Object> value : values.entrySet()) {
      Field field = value.getKey();
      if (!Modifier.isFinal(field.getModifiers())) {
        field.set(null, value.getValue());
      }
      if (contents.containsKey(field)) {
        in.reset(contents.get(field), contents.get(field).length);
        ((Writable) value.getValue()).readFields(in);
      }
    }
    return true;
  }

  /** Whether a field is static, and it or what it refers to might change. That is seen without initialising it. */
  private static boolean mayChange(Field field) {
    Class<?> type = field.getType();
    if (!Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) {
      return false;
    }
    if (field.isEnumConstant()) {
      for (Field member : type.getDeclaredFields()) {
        if (!Modifier.isStatic(member.getModifiers())) {
          return true;
        }
      }
      return false;
    }
    boolean isConstant = type.isPrimitive() || CONSTANT.matcher(type.getName()).matches();
    return !isConstant || !Modifier.isFinal(field.getModifiers());
  }
}
