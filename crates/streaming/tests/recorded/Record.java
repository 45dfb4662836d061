import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.*;
import org.apache.hadoop.mapred.lib.aggregate.*;
import org.apache.hadoop.typedbytes.*;

/**
 * Writes the tables in this folder from Hadoop's own classes: {@code java -cp "$(hadoop classpath)" Record.java .}
 *
 * <p>A row is words between single spaces. In a word, %XX is a byte. A second argument multiplies the random rows.
 */
public class Record {
  static final HexFormat HEX = HexFormat.of();
  static final Random RANDOM = new Random(1);
  static PrintStream table;

  public static void main(String[] args) throws Exception {
    table = new PrintStream(Path.of(args[0], "key_fields.txt").toFile());
    keyFields(args.length > 1 ? Integer.parseInt(args[1]) : 1);
    table = new PrintStream(Path.of(args[0], "aggregate.txt").toFile());
    aggregate();
    table = new PrintStream(Path.of(args[0], "typed_bytes.txt").toFile());
    typedBytes();
  }

  static void keyFields(int rounds) throws IOException {
    String[] numbers = "0 00 +7 %207 3 03 3a 3%ff -3 -03 -3a 12 -12 1.5 1.50 -1.5 -1.25 .5 2e3 a ab b".split(" ");
    keys("%09", List.of(numbers), "-n", "-nr", "-r", "");
    keys("%09", List.of("1", "1.0", "1.", "-1", "-1.00", "0.0", "0", "-0", "-0.0", ".", "-"), "-n");
    keys("%09", List.of("9".repeat(254), "1".repeat(255), "1".repeat(256)), "-n");
    keys("%09", List.of("", "%c3%a9", "%f0%9f%90%98", "%e9", "%ed%a0%80a", "%ed%a0a", "%f0%9f", "%c0%80", "%00", "a%00"), "", "-k1");
    String[] fields = {"", "a", "ab", "b", "%c3%a9", "%00", "1", "10", "9", "-2", "-11", "007", "x:y"};
    for (int round = 0; round < rounds; round++) {
      for (String separator : List.of("%09", ",", "::", "%e2%86%92")) {
        List<String> keys = new ArrayList<>();
        while (keys.size() < 14) {
          StringJoiner key = new StringJoiner(separator);
          for (int n = 1 + RANDOM.nextInt(4); n > 0; n--) key.add(fields[RANDOM.nextInt(fields.length)]);
          keys.add(key.toString());
        }
        keys(separator, keys, "-k1,1 -k2,2nr", "-k 2", "-k0,2", "-r -k2,2 -k1n,1", "-k3,3 -n -k1", "-k1.2,1.3", "-k1.3,1", "-k2.2r,3.1");
      }
    }
  }

  /**
   * An "order" row compares each key with each later one; ? marks a pair on which Hadoop contradicts itself. A "parts"
   * row has each key's part out of 36, as a digit.
   */
  static void keys(String separator, List<String> keys, String... options) throws IOException {
    table.println("keys " + separator + " " + String.join(" ", keys));
    for (String option : options) {
      String setting = "mapreduce.partition.keycomparator.options";
      KeyFieldBasedComparator<Text, Text> comparator = new KeyFieldBasedComparator<>();
      comparator.configure(conf(separator, setting, option));
      StringBuilder signs = new StringBuilder();
      for (int i = 0; i < keys.size(); i++) {
        for (int j = i + 1; j < keys.size(); j++) {
          byte[] a = serialised(text(keys.get(i))), b = serialised(text(keys.get(j)));
          int forth = Integer.signum(comparator.compare(a, 0, a.length, b, 0, b.length));
          int back = Integer.signum(comparator.compare(b, 0, b.length, a, 0, a.length));
          signs.append(forth == -back ? "<=>".charAt(forth + 1) : '?');
        }
      }
      table.println("order " + option.replace(" ", "%20") + " " + signs);
      parts("parts", separator, keys, "mapreduce.partition.keypartitioner.options", option);
    }
    for (String count : List.of("0", "2")) parts("leading", separator, keys, "num.key.fields.for.partition", count);
  }

  static void parts(String kind, String separator, List<String> keys, String setting, String value) {
    KeyFieldBasedPartitioner<Text, Text> partitioner = new KeyFieldBasedPartitioner<>();
    partitioner.configure(conf(separator, setting, value));
    StringBuilder digits = new StringBuilder();
    for (String key : keys) digits.append(Character.forDigit(partitioner.getPartition(text(key), null, 36), 36));
    table.println(kind + " " + value.replace(" ", "%20") + " " + digits);
  }

  static JobConf conf(String separator, String setting, String value) {
    JobConf conf = new JobConf(false);
    conf.set("mapreduce.map.output.key.field.separator", text(separator).toString());
    conf.set(setting, value);
    return conf;
  }

  /** A row is a key and its values, then "->" and the record or "fails". The values pass through the combiner first. */
  static void aggregate() throws IOException {
    List<String> rows = new ArrayList<>(List.of(
        "LongValueSum:a 4 -9 +2 007", "longvaluesum:a:b 9223372036854775807 1", "LongValueMax: -7 -12", "LongValueMin:a 7 12",
        "DoubleValueSum:a 9999999.5 0.5", "DoubleValueSum:a 0.1 0.2 0.3", "DoubleValueSum:a Infinity -Infinity",
        "StringValueMax:a pear fig", "StringValueMin:a pear  fig", "StringValueMax:a %ef%bd%9a %f0%9f%90%98 %c3%a9",
        "StringValueMin:a %ef%bd%9a %f0%9f%90%98", "UniqValueCount:a x y x  x%091", "ValueHistogram:a u v u",
        "ValueHistogram:a u%095 v%09w%09-2 u x%0910 y ", "ValueHistogram:a u%09v", "LongValueSum 1", "Sum:a 1", ":a 1"));
    for (String bad : List.of("", "%201", "1%20", "1.0", "1L", "9223372036854775808", "-")) rows.add("LongValueSum:a " + bad);
    for (String odd : "-0.0 %201%09 1. .5 . 1e-4 1E+400 1e 2f 2.5D 2ff d NaN -NaN nan inf +Infinity Infinityf --1 1_0 ".split(" ", -1)) {
      rows.add("DoubleValueSum:a " + odd);
    }
    for (String row : rows) {
      List<Text> words = Arrays.stream(row.split(" ", -1)).map(Record::text).toList();
      List<Text> combined = new ArrayList<>();
      table.print(row + " -> ");
      try {
        new ValueAggregatorCombiner<Text, Text>()
            .reduce(words.get(0), words.listIterator(1), (key, value) -> combined.add(value), null);
        new ValueAggregatorReducer<Text, Text>()
            .reduce(words.get(0), combined.iterator(), (key, value) -> table.println(word(key + "\t" + value)), null);
      } catch (RuntimeException e) {
        table.println("fails");
      }
    }
  }

  /** "print" rows have typed bytes in hexadecimal and their text. "convert" rows have a Writable and its typed bytes. */
  static void typedBytes() throws IOException {
    String one = "0300000001", minus = "03ffffffff", a = "070000000161", yes = "0201";
    for (String hex : List.of(
        "0000000000", "000000000300ab10", "01ff", "0200", "0202", minus, "048000000000000000", "053dcccccd", "06416312d000000000",
        "0700000000", "0700000003c3a909", "0800000000", "0800000002" + one + a, "09ff", "09" + one + "09" + yes + "ff01ffff",
        "0a00000000", "0a00000003" + one + a + minus + yes + one + "09ff", "0a00000002" + "0700000001" + "62" + one + a + minus,
        "0a00000002" + "0700000003efbd9a" + one + "0700000004f09f9098" + one, "0a00000002" + "0000000001ff" + a + "00000000020101" + a,
        "0a00000002" + "053f800000" + a + "05bf800000" + a, "0a00000002" + yes + a + "0200" + a, "320000000161", "c80000000161")) {
      byte[] value = TypedBytesInput.get(new DataInputStream(new ByteArrayInputStream(HEX.parseHex(hex + one)))).readRaw();
      table.println("print " + HEX.formatHex(value) + " " + word(new TypedBytesWritable(value).toString()));
    }
    for (Writable value : List.of(
        new Text("caf\u00e9"), new BytesWritable(new byte[] {0, -1}), new ByteWritable((byte) -2), new ShortWritable((short) -300),
        new IntWritable(-4), new LongWritable(1L << 40), new VIntWritable(-300), new VLongWritable(1L << 40), new FloatWritable(0.1f),
        new DoubleWritable(0.1), new BooleanWritable(true), NullWritable.get(), new TypedBytesWritable(HEX.parseHex(a)))) {
      ByteArrayOutputStream typed = new ByteArrayOutputStream();
      new TypedBytesWritableOutput(new DataOutputStream(typed)).write(value);
      String name = value.getClass().getName();
      table.println("convert " + name + " " + HEX.formatHex(serialised(value)) + " " + HEX.formatHex(typed.toByteArray()));
    }
  }

  static byte[] serialised(Writable value) {
    DataOutputBuffer out = new DataOutputBuffer();
    try {
      value.write(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Arrays.copyOf(out.getData(), out.getLength());
  }

  static Text text(String word) {
    String bytes = java.net.URLDecoder.decode(word.replace("+", "%2b"), StandardCharsets.ISO_8859_1);
    return new Text(bytes.getBytes(StandardCharsets.ISO_8859_1));
  }

  static String word(String text) {
    StringBuilder word = new StringBuilder();
    for (byte b : text.getBytes(StandardCharsets.UTF_8)) word.append(b > ' ' && b != '%' ? (char) b : "%" + HEX.toHexDigits(b));
    return word.toString();
  }
}
