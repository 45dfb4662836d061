//! What a program finds around it: files, settings, cached files, libraries, and the user's own Hadoop.

use super::place::Place;
use crate::hadoop::installed;
use crate::hdfs;
use crate::rig::Transcript;

#[test]
fn the_embedded_namespace_answers_as_hdfs_does() {
    let place = Place::new();
    place.ok(r#"build calls.jar "$(hadoop classpath)" $PROGRAMS/FileCalls.java"#);
    // In this locale Java can name only ASCII files on the local disk.
    let run = |classpath: &str| {
        let text = place.ok(&format!(r#"LC_ALL=C java $HADOOP_OPTS -cp "calls.jar:{classpath}" FileCalls"#));
        Transcript { text, log: String::new() }
    };
    let real = format!("{}:{}/lib/*", hdfs::CONF.display(), installed("HADOOP_HOME").display());
    crate::compare("java/file-calls", run(&real), || run("$(hadoop classpath)"));
}

#[test]
fn the_old_api_with_classes_of_its_own() {
    let place = Place::new();
    let output = place.ok(&format!(
        r#"
        build helper.jar . $PROGRAMS/Helper.java
        build features.jar "$(hadoop classpath)" $PROGRAMS/Features.java
        echo '<configuration><property name="from.the.site" value="seen"/></configuration>' >hadoop/etc/hadoop/mapred-site.xml
        printf 'ant\t3\nbees\t5\ncat\t1\nant\t12\ncat\t2\nbees\t-1\n' | hadoop fs -put - in
        echo cat | hadoop fs -put - /list
        run() {{
          hadoop jar features.jar Features -libjars helper.jar -files 'hdfs:///list#banned' in $1 || echo "status $?"
          hadoop fs -cat $1/ANT/part-00001 $1/BEES/part-00000
          test ! -L banned
        }}
        run pinned
        export HADOOP_HOME={0}
        hadoop classpath | grep -q {0}/lib/hadoop-common
        run own"#,
        installed("HADOOP_HOME").display()
    ));
    assert_eq!(output, "seen\nstatus 42\nANT\t12;3;\nBEES\t5;-1;\n".repeat(2));
}
