//! The commands that need Java: `howdah jar`, the classpaths, and a class's name as a command.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use howdah_conf::Configuration;
use howdah_jvm::{Folders, Jar, Java, Program};
use howdah_mapreduce::{Error, Result};

use crate::hadoop::{Name, own_configuration};
use crate::hbase;
use crate::output::{print, warn};

const STREAMING_CLASS: &str = "org.apache.hadoop.streaming.HadoopStreaming";

/// `howdah jar`. One of Hadoop's own jars need not exist, since Howdah can fetch it.
pub fn jar(file: &str, args: &[String]) -> Result<ExitCode> {
    let (file, stem) = (Path::new(file), stem(file));
    let jar = Jar::open(file);
    let is_stand_in = jar.as_ref().map_or(!file.exists(), Jar::is_empty);
    if is_stand_in && is_examples(stem) {
        let java = prepare()?;
        return run(&java, Jar::open(&java.examples_jar().map_err(Error::refused)?), args);
    }
    if is_stand_in && stem.starts_with("hadoop-streaming") {
        return streaming(args);
    }
    // The jar comes first, so that a mistyped name fetches nothing.
    let program = jar.and_then(|jar| Program::in_jar(jar, args)).map_err(Error::refused)?;
    finish(prepare()?.run(&program))
}

/// Hadoop Streaming's own code, for jobs that name Java classes.
pub fn streaming(args: &[String]) -> Result<ExitCode> {
    hadoop_class(STREAMING_CLASS, args)
}

/// `hadoop CLASS`.
pub fn hadoop_class(class: &str, args: &[String]) -> Result<ExitCode> {
    finish(prepare()?.run(&Program::of_hadoop(class, args)))
}

/// `hbase CLASS`.
pub fn hbase_class(class: &str, args: &[String]) -> Result<ExitCode> {
    finish(prepare()?.run(&Program::of_hbase(class, args)))
}

/// Whether a command is spelled like a class: with a package, or with a capital letter.
pub fn is_class(command: &str) -> bool {
    let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
    command.split('.').all(is_name) && (command.contains('.') || command.starts_with(char::is_uppercase))
}

/// Prints one of the classpaths. Login scripts ask for it whether or not they use Java, so no JDK is no failure.
pub fn classpath(which: fn(&Java) -> howdah_jvm::Result<OsString>) -> Result<ExitCode> {
    let (conf, folders) = settings()?;
    let classpath = match Java::prepare(conf, folders, tell) {
        Err(error @ howdah_jvm::Error::NoJdk(_)) => {
            warn(&format!("the classpath is only the configuration folder: {error}"));
            Configuration::folder().unwrap_or_default().into()
        }
        java => which(&java?)?,
    };
    print(&format!("{}\n", classpath.display()))
}

/// `howdah java-host`, which a JVM starts if Howdah did not start it.
pub fn host() -> Result<ExitCode> {
    howdah_jvm::serve_parent(hbase::configuration()?)?;
    Ok(ExitCode::SUCCESS)
}

/// A jar's name with no folder and no ending.
pub fn stem(jar: &str) -> &str {
    jar.rsplit('/').next().and_then(|name| name.strip_suffix(".jar")).unwrap_or_default()
}

/// Whether a jar is named like Hadoop's examples.
pub fn is_examples(stem: &str) -> bool {
    stem.starts_with("hadoop-") && stem.contains("examples")
}

/// Says why a command takes longer than usual.
pub fn tell(notice: &str) {
    // There is nowhere to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{notice}");
}

fn run(java: &Java, jar: howdah_jvm::Result<Jar>, args: &[String]) -> Result<ExitCode> {
    finish(jar.and_then(|jar| java.run(&Program::in_jar(jar, args)?)))
}

fn finish(status: howdah_jvm::Result<u8>) -> Result<ExitCode> {
    status.map(ExitCode::from).map_err(Error::refused)
}

fn prepare() -> Result<Java> {
    let (conf, folders) = settings()?;
    Java::prepare(conf, folders, tell).map_err(Error::refused)
}

fn settings() -> Result<(Configuration, Folders)> {
    let conf = hbase::configuration()?;
    let lib = Name::of_this_process().and_then(|_| own_configuration("lib").ok()?);
    let installation = lib.and_then(|lib| lib.parent().map(PathBuf::from));
    Ok((conf, Folders { hadoop: Configuration::folder(), hbase: howdah_client::site_folder(), installation }))
}
