// Asks real Hadoop about each case in options.jsonl, and rewrites the case's "hadoop" field with the answer:
//
//     java -cp "$(hadoop classpath)" Record.java options.jsonl

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.GenericOptionsParser;

public class Record {
  static final ObjectMapper JSON = new ObjectMapper();

  public static void main(String[] args) throws Exception {
    new org.apache.hadoop.hdfs.HdfsConfiguration(); // Registers the old names of HDFS's keys.
    List<String> lines = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      ObjectNode test = (ObjectNode) JSON.readTree(line);
      try {
        test.set("hadoop", ask(test));
      } catch (Exception e) {
        test.put("hadoop", "error");
      }
      lines.add(test.toString());
    }
    Files.write(Path.of(args[0]), lines);
  }

  /** The values of the keys in "get", then the remaining arguments. "@" stands for the folder of "files". */
  static JsonNode ask(JsonNode test) throws Exception {
    Path dir = Files.createTempDirectory("options");
    for (var files = test.path("files").fields(); files.hasNext(); ) {
      var file = files.next();
      Files.createDirectories(dir.resolve(file.getKey()).getParent());
      Files.writeString(dir.resolve(file.getKey()), file.getValue().asText());
    }
    List<String> args = new ArrayList<>();
    test.get("args").forEach(arg -> args.add(arg.asText().replace("@", dir.toString())));
    JobConf conf = new JobConf();
    var parser = new GenericOptionsParser(conf, args.toArray(String[]::new));
    if (!parser.isParseSuccessful()) throw new IllegalArgumentException();
    List<String> answer = new ArrayList<>();
    for (JsonNode request : test.get("get")) {
      String key = request.asText().replaceFirst(".*:", "");
      answer.add(switch (request.asText().replaceFirst(":.*", "")) {
        case "int" -> "" + conf.getLong(key, 7);
        case "bool" -> conf.getBoolean(key, false) + "/" + conf.getBoolean(key, true);
        case "float" -> "" + conf.getDouble(key, 7);
        case "size" -> "" + conf.getLongBytes(key, 7);
        case "list" -> String.join("|", conf.getTrimmedStrings(key));
        default -> conf.get(key);
      });
    }
    answer.addAll(List.of(parser.getRemainingArgs()));
    answer.replaceAll(text -> text == null ? null : text.replace(dir.toString(), "@"));
    return JSON.valueToTree(answer);
  }
}
