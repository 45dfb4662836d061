//! Starting a JVM for a program, and serving it until it ends.

use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::thread;

use rustix::io::{FdFlags, fcntl_setfd};

use crate::child::{Ending, Watch};
use crate::error::Context;
use crate::host::Host;
use crate::installed::major_version;
use crate::java::from_variable;
use crate::sharing::Sharing;
use crate::{Error, Jar, Java, Result, cache, join, variable};

/// The packages of the JDK into which Hadoop and HBase reach.
const OPENED: [&str; 7] =
    ["java.lang", "java.lang.reflect", "java.io", "java.net", "java.nio", "java.util", "sun.nio.ch"];

/// A main class and its arguments.
pub struct Program {
    jar: Option<PathBuf>,
    class: String,
    args: Vec<String>,
    uses_hbase: bool,
    is_hbase_command: bool,
}

impl Program {
    /// As under `hadoop jar`: the class is the manifest's, and only without one the first of `args`.
    pub fn in_jar(mut jar: Jar, args: &[String]) -> Result<Program> {
        let (class, args) = match (jar.main_class()?, args) {
            (Some(class), args) => (class, args),
            (None, [class, args @ ..]) => (class.clone(), args),
            (None, []) => {
                let usage = "usage: hadoop jar JAR [MAIN_CLASS] ARGS...";
                return Err(Error::Invalid(format!("{} names no main class\n{usage}", jar.path().display())));
            }
        };
        let path = path::absolute(jar.path()).when("locate", jar.path())?;
        Ok(Program { jar: Some(path), uses_hbase: jar.needs_hbase(), ..Self::of_hadoop(&class, args) })
    }

    /// As under `hadoop CLASS`: a class of Hadoop's, or one on `HADOOP_CLASSPATH`.
    pub fn of_hadoop(class: &str, args: &[String]) -> Program {
        Program {
            jar: None,
            class: class.replace('/', "."),
            args: args.into(),
            uses_hbase: args
                .iter()
                .map(String::as_str)
                .chain([class])
                .any(|word| word.contains("org.apache.hadoop.hbase.")),
            is_hbase_command: false,
        }
    }

    /// As under `hbase CLASS`: a class of HBase's, or one on `HBASE_CLASSPATH`.
    pub fn of_hbase(class: &str, args: &[String]) -> Program {
        Program { uses_hbase: true, is_hbase_command: true, ..Self::of_hadoop(class, args) }
    }
}

impl Java {
    /// Runs `program` with this process's standard streams, and returns its exit status as a shell would give it.
    ///
    /// SIGINT and SIGTERM are passed on. Once the JVM has ended and all is cleaned up, they end this process too.
    pub fn run(&self, program: &Program) -> Result<u8> {
        let extra = if program.is_hbase_command { from_variable("HBASE_CLASSPATH") } else { Vec::new() };
        let hbase = self.hbase_for(program, &extra)?;
        let (classpath, shared) = (self.classpath(&hbase, extra)?, self.shared(&hbase));
        let users_options = users_options(program);
        let tuning = tuning(&users_options);

        let mut host = Host::new(self.conf.clone(), self.home.clone())?;
        let may_share = classpath.starts_with(&shared)
            && !users_options.iter().any(|option| option.starts_with("-Xshare") || option.starts_with("-XX:Shared"));
        let sharing = if may_share { Sharing::new(self, shared, host.scratch())? } else { None };

        let java = self.jdk.tool("java");
        let mut command = Command::new(&java);
        if self.jdk.version > 8 {
            command.args(OPENED.map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")));
        }
        if self.jdk.version >= 24 {
            command.args(["--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"]);
        }
        if let Some(logger) = variable("HADOOP_ROOT_LOGGER") {
            command.arg(format!("-Dhadoop.root.logger={}", logger.display()));
        }
        // Hadoop warns of a missing home, which it needs only on Windows.
        command.arg(format!("-Dhadoop.home.dir={}", self.home.path().display()));
        command.args(sharing.iter().flat_map(Sharing::options)).args(&tuning).args(&users_options);
        command.env("CLASSPATH", join(&classpath)?);
        command.envs(self.folders.hadoop.iter().map(|folder| ("HADOOP_CONF_DIR", folder)));

        let watch = Watch::begin().when("run", &java)?;
        let ending = serve(command, program, &mut host, watch).when("run", &java)?;
        if let Some(sharing) = sharing.filter(|_| ending.is_success())
            && let Err(error) = sharing.finish(&tuning)
        {
            (self.tell)(&format!("warning: {error}"));
        }
        drop(host);
        Ok(ending.conclude())
    }

    /// HBase's jars, if the program needs them. A client that the user has put on the classpath is the one to use.
    fn hbase_for(&self, program: &Program, extra: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let given = [&from_variable("HADOOP_CLASSPATH"), extra].concat();
        let is_client = |jar: &PathBuf| {
            ["hbase-client", "hbase-shaded-client", "hbase-shaded-client-byo-hadoop", "hbase-shaded-mapreduce"]
                .iter()
                .any(|artifact| major_version(jar, artifact).is_some())
        };
        if !given.iter().any(is_client) {
            return if program.uses_hbase { self.hbase() } else { Ok(Vec::new()) };
        }
        // The pinned ones move to the front, where their classes are shared.
        let pinned = cache::folder(&self.home, cache::JARS)?;
        let targets = given.into_iter().map(|jar| jar.read_link().unwrap_or(jar));
        Ok(targets.filter(|jar| jar.starts_with(&pinned) && !self.hadoop.contains(jar)).collect())
    }
}

/// Starts the JVM with a pipe for its requests and one for the replies, and answers until it has ended.
fn serve(mut command: Command, program: &Program, host: &mut Host, watch: Watch) -> io::Result<Ending> {
    let ((requests, their_requests), (their_replies, replies)) = (io::pipe()?, io::pipe()?);
    command.arg("howdah.Launcher");
    for pipe in [their_requests.as_fd(), their_replies.as_fd()] {
        fcntl_setfd(pipe, FdFlags::empty())?;
        command.arg(format!("/dev/fd/{}", pipe.as_raw_fd()));
    }
    let child =
        command.arg(program.jar.as_deref().unwrap_or(Path::new(""))).arg(&program.class).args(&program.args).spawn()?;
    drop((their_requests, their_replies));
    thread::scope(|scope| {
        // If the host gives up, the JVM finds its pipes closed and ends, and its status tells of that.
        scope.spawn(move || host.serve(requests, replies));
        watch.wait(child)
    })
}

/// The JVM's options from the variables that Hadoop's and HBase's scripts read.
fn users_options(program: &Program) -> Vec<String> {
    let text = |name: &str| variable(name).map(|value| value.to_string_lossy().into_owned());
    let (heap, options): (&[_], &[_]) = match program.is_hbase_command {
        true => (&["HBASE_HEAPSIZE"], &["HBASE_OPTS"]),
        false => (&["HADOOP_HEAPSIZE_MAX", "HADOOP_HEAPSIZE"], &["HADOOP_OPTS", "HADOOP_CLIENT_OPTS"]),
    };
    let with_unit = |size: String| format!("-Xmx{size}{}", if size.parse::<u64>().is_ok() { "m" } else { "" });
    let heap = heap.iter().copied().find_map(text).map(with_unit);
    let options = options.iter().copied().filter_map(text).collect::<Vec<_>>().join(" ");
    heap.into_iter().chain(options.split_whitespace().map(String::from)).collect()
}

/// The options that make jobs fast. The JVM refuses two collectors, so one that the user chose is the only one.
fn tuning(users_options: &[String]) -> Vec<String> {
    let implicit =
        ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"].map(|name| variable(name).unwrap_or_default());
    let all = users_options.iter().map(String::as_str).chain(implicit.iter().filter_map(|options| options.to_str()));
    let given: Vec<_> = all.flat_map(str::split_whitespace).collect();
    let has_collector = given.iter().any(|o| o.starts_with("-XX:+Use") && o.ends_with("GC"));
    let mut options = vec!["-XX:-UsePerfData".to_owned()];
    options.extend((!has_collector).then(|| "-XX:+UseParallelGC".into()));
    // A job's objects die young. A small space for them is used over and over, where the JVM's own choice would keep
    // touching new memory. It would not fit every heap that a user may set.
    let sizes_heap = |o: &&str| o.starts_with("-Xm") || ["New", "RAM", "HeapSize"].iter().any(|word| o.contains(word));
    if !has_collector && !given.iter().any(sizes_heap) {
        options.push(format!("-XX:MaxNewSize={}m", 32 * thread::available_parallelism().map_or(1, usize::from)));
    }
    options
}
