//! The commands under Hadoop's names, and the guards that keep data safe on real disks.

use std::net::TcpListener;
use std::process::Command;

use tempfile::TempDir;

/// A shell with a linked installation on its PATH.
struct Installation(TempDir);

impl Installation {
    fn new() -> Self {
        let installation = Self(TempDir::new().unwrap());
        installation.ok("$HOWDAH link hadoop && echo 'to be or to' >in");
        installation
    }

    fn run(&self, script: &str) -> (bool, String) {
        let mut shell = Command::new("sh");
        let setup = "exec 2>&1; export HOWDAH_HOME=$PWD/home PATH=$PWD/hadoop/bin:$PWD/hadoop/sbin:$PATH";
        shell.args(["-ec", &format!("{setup}\n{script}")]).current_dir(&self.0).env_remove("HADOOP_CONF_DIR");
        let output = shell.env("HOWDAH", env!("CARGO_BIN_EXE_howdah")).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn ok(&self, script: &str) -> String {
        let (has_succeeded, text) = self.run(script);
        assert!(has_succeeded, "{script}: {text}");
        text
    }

    fn refuses(&self, script: &str, phrase: &str) {
        let (has_succeeded, text) = self.run(script);
        assert!(!has_succeeded && text.contains(phrase), "{script}: {text}");
    }

    fn set_default_fs(&self, uri: &str) {
        let xml = format!("<configuration><property name='fs.defaultFS' value='{uri}'/></configuration>");
        std::fs::write(self.0.path().join("hadoop/etc/hadoop/core-site.xml"), xml).unwrap();
    }
}

#[test]
fn a_tutorial_runs_as_typed() {
    let shell = Installation::new();
    shell.ok("hdfs namenode -format; start-dfs.sh; start-yarn.sh; hdfs dfs -put in; hdfs dfsadmin -safemode wait");
    shell.ok("yarn jar hadoop-examples-1.2.1.jar wordcount -D howdah.threads=2 in /out; stop-all.sh");
    assert_eq!(shell.ok("hadoop fs -cat '/out/*'"), "be\t1\nor\t1\nto\t2\n");
    assert!(shell.ok("hdfs dfsadmin -report").contains("DFS Used: 27 (27 B)"));
    assert!(shell.ok("hadoop version").starts_with("Hadoop 3.4.2\n"));
    let status = shell.ok("$HOWDAH status");
    assert!(status.contains("/a on the local disk") && status.contains("found from its link"), "{status}");
    shell.refuses("hdfs fsck /", "`hdfs fsck` is not supported");
}

#[test]
fn without_a_jdk_the_error_says_what_to_install() {
    let shell = Installation::new();
    for command in ["hadoop jar hadoop-examples.jar pi 1 1", "hbase my.Main", "$HOWDAH link other --java"] {
        shell.refuses(&format!("JAVA_HOME=$PWD {command}"), "apt install default-jdk-headless");
    }
    shell.refuses("hadoop jar my-streaming-app.jar my.Main", "JAR does not exist");
    shell.ok("test ! -e other; JAVA_HOME=$PWD hadoop classpath 2>log | grep -q etc/hadoop; grep -q 'needs a JDK' log");
}

/// The JDK here is two scripts, and the user's Hadoop one empty file.
#[test]
fn a_users_own_jar_goes_to_java_whatever_its_name() {
    let shell = Installation::new();
    shell.ok(r#"mkdir -p jdk/bin own/lib; : >own/lib/hadoop-common-3.3.6.jar; echo JAVA_VERSION=17 >jdk/release
        printf '#!/bin/sh\necho compiled >>%s/compilations' "$PWD" >jdk/bin/javac
        printf '#!/bin/sh\necho "$CLASSPATH $*"; exit 7' >jdk/bin/java; chmod +x jdk/bin/*"#);
    let write_jar = |name: &str, class: &str| {
        let mut jar = zip::ZipWriter::new(std::fs::File::create(shell.0.path().join(name)).unwrap());
        jar.start_file(class, zip::write::SimpleFileOptions::default()).and_then(|()| jar.finish()).unwrap();
    };
    write_jar("hadoop-examples.jar", "wordcount.class");
    write_jar("hadoop-real-examples.jar", "org/apache/hadoop/examples/ExampleDriver.class");
    let java = "export JAVA_HOME=$PWD/jdk HADOOP_HOME=$PWD/own; unset HADOOP_CLASSPATH";

    shell.ok(&format!("{java}; for i in 1 2 3 4; do hadoop classpath & done; wait"));
    assert_eq!(shell.ok("cat compilations"), "compiled\n");
    let text = shell.ok(&format!("{java}; hadoop jar hadoop-examples.jar wordcount in out || echo status $?"));
    assert!(text.contains("hadoop-common-3.3.6.jar") && text.ends_with(".jar wordcount in out\nstatus 7\n"), "{text}");
    shell.ok(&format!("{java}; hadoop jar hadoop-real-examples.jar wordcount file://$PWD/in out; hadoop fs -ls out"));
    shell.refuses(&format!("{java}; mv own/lib/*.jar own/lib/hadoop-common-2.7.1.jar; hadoop classpath"), "older than");
}

#[test]
fn formatting_binds_a_free_address_and_asks_before_it_deletes() {
    let (shell, listener) = (Installation::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = listener.local_addr().unwrap();
    shell.ok("hadoop fs -put in /kept");
    shell.set_default_fs("hdfs://namenode.invalid");
    shell.refuses("hdfs namenode -format -force", "nothing was formatted");
    shell.refuses("hadoop fs -ls hdfs:///", "cluster is not supported");
    shell.set_default_fs(&format!("hdfs://localhost:{}", address.port()));
    shell.refuses("hdfs namenode -format -force", "another program listens");
    drop(listener);
    shell.refuses("start-dfs.sh", "namenode -format");
    shell.refuses("echo n | hdfs namenode -format", "Format aborted");
    shell.refuses("echo y | hdfs namenode -format -nonInteractive", "Format aborted");
    shell.ok(&format!("hadoop fs -mv hdfs://{address}/kept hdfs:///moved; $HOWDAH fs -test -e hdfs://{address}/moved"));
    shell.ok("echo Y | hadoop namenode -format; hadoop fs -test -d .");
    shell.refuses("hadoop fs -ls /moved", "No such file");
    let _rival = TcpListener::bind(address).unwrap();
    shell.refuses("hadoop fs -ls /", "now another program listens");
}

#[test]
fn nothing_leads_out_of_the_namespace() {
    let shell = Installation::new();
    shell.ok("hadoop fs -put in /../../up; test -f home/hdfs/files/up; ln -s $PWD home/hdfs/files/out");
    for command in ["-cat /out/in", "-put in /out/new", "-rm /out/in", "-ls /out", "-mv /up /out/new"] {
        shell.refuses(&format!("hadoop fs {command}"), "symbolic link");
    }
    shell.ok("hadoop fs -rm /out; test -f in; hadoop fs -chmod -R 000 /; hadoop fs -cat /up");
    shell.refuses("hadoop fs -rm -r /", "Input/output error");
    shell.refuses("test -f home/hdfs/files/up; echo 2 >home/hdfs/VERSION; hadoop fs -ls /", "another version");
}

#[test]
fn a_copy_never_consumes_its_source() {
    let shell = Installation::new();
    shell.ok("mkdir d; cp in d; ln -s d alias; hadoop fs -put in /in");
    shell.refuses("$HOWDAH fs -moveFromLocal -f d/in alias/in", "are identical");
    shell.refuses("hadoop fs -moveFromLocal -f home/hdfs/files/in /in", "are identical");
    shell.refuses("$HOWDAH fs -cp d alias/copy", "is a subdirectory of itself");
    shell.refuses("hadoop fs -put home /home", "is a subdirectory of itself");
    shell.ok("mkdir holder; ln -s ../d holder/link; hadoop fs -moveFromLocal holder /; test ! -e holder; cmp in d/in");
    shell.refuses("ln -s . d/loop; hadoop fs -put d /d", "link to a directory that contains it");
    shell.refuses("hadoop fs -ls /d", "No such file");
    assert_eq!(shell.ok("$HOWDAH fs -appendToFile in in; cat in"), "to be or to\n".repeat(2));
    assert_eq!(shell.ok("mkfifo pipe; cat pipe & hadoop fs -getmerge /in pipe; test -p pipe; wait"), "to be or to\n");
}
