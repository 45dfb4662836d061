//! The programs in `examples/java`, run the way their tutorials say.

use super::place::Place;

const COUNTS: &str = "be\t2\nnot\t1\nor\t1\nto\t2\n";
const SCAN: &str =
    r#"echo "scan 'wordcount'" | hbase shell -n | sed -nE 's/^ *([^ ]+) +column=content:count, .*value=/\1\t/p'"#;

#[test]
fn word_count_as_a_jar_and_from_an_ide() {
    let place = Place::new();
    let output = place.ok(r#"
        $HOWDAH link hadoop --java >&2
        build wc.jar hadoop/hadoop-core-1.0.1.jar $EXAMPLES/WordCount.java
        echo 'to be or not to be' | hadoop fs -put - input
        main=org.apache.hadoop.examples.WordCount
        hadoop jar wc.jar $main || echo "status $?"
        cp wc.jar hadoop-my-examples.jar
        hadoop jar hadoop-my-examples.jar $main input output
        hadoop fs -cat 'output/*'
        jars=$(printf 'hadoop/share/hadoop/%s/*:' common common/lib mapreduce mapreduce/lib)
        env -u HOWDAH_HOME java $HADOOP_OPTS -cp "${jars}wc.jar.classes" $main input from-ide
        hadoop fs -cat 'from-ide/*'
        # In this order Hadoop's own local runner takes the job.
        java $HADOOP_OPTS -cp "$(printf '%s:' hadoop/lib/*.jar)wc.jar.classes" $main input from-lib
        hadoop fs -cat 'from-lib/*'"#);
    assert_eq!(output, format!("status 2\n{COUNTS}{COUNTS}{COUNTS}"));
}

#[test]
fn the_highest_temperature_under_a_bound_address() {
    let place = Place::new();
    let output = place.ok(&format!(
        r#"
        sed -i 's|hdfs:///|hdfs://localhost:{}|' hadoop/etc/hadoop/core-site.xml
        hdfs namenode -format >&2
        build max.jar "$(hadoop classpath)" $EXAMPLES/MaxTemperature.java
        printf '1961,28.4\n1962,-4.5\n1961,31.7\n1962,-0.5\n' | hadoop fs -put - input
        hadoop jar max.jar MaxTemperature
        hadoop fs -ls -C output
        hadoop fs -cat 'output/*'"#,
        std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
    ));
    assert_eq!(output, "output/_SUCCESS\noutput/part-r-00000\n1961\t31.7\n1962\t-0.5\n");
}

/// The program finds a table, with a row that must go. A second one, as from an IDE, turns the table into HFiles.
fn count_into_a_table(link_options: &str, class: &str) {
    let output = Place::new().ok(&format!(
        r#"
        $HOWDAH link hadoop {link_options} >&2
        build table.jar "$(hbase classpath)" $EXAMPLES/{class}.java $PROGRAMS/TableToHFiles.java
        echo 'to be or not to be' | hadoop fs -put - input
        printf "create 'wordcount', 'content'\nput 'wordcount', 'old', 'content:count', '9'\n" | hbase shell -n >&2
        hadoop jar table.jar {class} input
        {SCAN}
        java $HADOOP_OPTS -cp "table.jar.classes:$(hadoop classpath):$(hbase classpath)" TableToHFiles
        echo "truncate 'wordcount'" | hbase shell -n >&2
        hbase completebulkload hfiles wordcount >&2
        {SCAN}"#
    ));
    assert_eq!(output, COUNTS.repeat(2));
}

#[test]
fn word_count_into_a_table() {
    count_into_a_table("", "WordCountTable");
}

#[test]
fn word_count_into_a_table_on_the_old_api() {
    count_into_a_table("--java --hbase 1", "WordCountOldTable");
}
