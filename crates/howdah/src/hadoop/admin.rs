//! What scripts ask of an installation: `version`, `getconf` and `dfsadmin`.

use std::process::ExitCode;

use howdah_conf::{Configuration, GenericOptions, Uri};
use howdah_fs::{Path, Resolver, Space};
use howdah_fsshell::human_size;
use howdah_mapreduce::{Error, Result};

use super::VERSION;
use crate::output::print;

/// The configuration with the generic options applied, and the other arguments.
pub fn configure(args: &[String]) -> Result<(Configuration, Vec<String>)> {
    let mut conf = Configuration::load().map_err(Error::refused)?;
    let args = GenericOptions::parse(&mut conf, args).map_err(Error::refused)?;
    Ok((conf, args))
}

/// Tools read the version from the first line.
pub fn version() -> Result<ExitCode> {
    let own = env!("CARGO_PKG_VERSION");
    print(&format!("Hadoop {VERSION}\nThis is Howdah {own}, which follows that release of Hadoop.\n"))
}

pub fn getconf(args: &[String]) -> Result<ExitCode> {
    let (conf, args) = configure(args)?;
    let default_fs = conf.default_fs()?;
    let uri = Uri::parse(&default_fs);
    let address = Some(uri.authority).filter(|address| uri.scheme == Some("hdfs") && !address.is_empty());
    let address = || address.ok_or_else(|| Error::refused("there is no NameNode: fs.defaultFS names no HDFS host"));
    let option = args.first().map(|option| option.to_ascii_lowercase());
    let answer = match (option.as_deref().unwrap_or_default(), &args[..]) {
        ("-confkey", [_, key]) => {
            let missing = || Error::refused(format!("Configuration {key} is missing."));
            conf.get(key)?.ok_or_else(missing)?.trim().to_owned()
        }
        ("-namenodes", [_]) => address()?.rsplit_once(':').map_or(address()?, |(host, _)| host).to_owned(),
        ("-nnrpcaddresses", [_]) if address()?.contains(':') => address()?.to_owned(),
        ("-nnrpcaddresses", [_]) => format!("{}:8020", address()?),
        _ => return Err(unsupported("getconf", &args, "-confKey KEY, -namenodes and -nnRpcAddresses")),
    };
    print(&(answer + "\n"))
}

pub fn dfsadmin(args: &[String]) -> Result<ExitCode> {
    let (conf, args) = configure(args)?;
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["-safemode", "get" | "leave" | "wait" | "forceExit"] => {
            hdfs_root(&conf).and_then(|_| print("Safe mode is OFF\n"))
        }
        ["-report"] | ["-report", "-live"] => print(&report(&hdfs_root(&conf)?)?),
        _ => Err(unsupported("dfsadmin", &args, "-report, and -safemode with get, leave or wait")),
    }
}

fn hdfs_root(conf: &Configuration) -> Result<Path> {
    let root = Resolver::new(conf).and_then(|files| files.resolve("/")).map_err(Error::refused)?;
    if root.prefix().starts_with("hdfs:") {
        return Ok(root);
    }
    Err(Error::refused(format!("FileSystem {} is not an HDFS file system", conf.default_fs()?)))
}

fn report(root: &Path) -> Result<String> {
    let (Space { capacity, available, .. }, mut used) = (root.space()?, 0);
    let mut folders = vec![root.clone()];
    while let Some(folder) = folders.pop() {
        for status in folder.children(|_| true)?.into_iter().filter_map(|child| child.status.ok()) {
            used += status.len;
            folders.extend((status.kind == howdah_fs::Kind::Dir).then_some(status.path));
        }
    }
    let line = |label: &str, bytes: u64| {
        let size = human_size(bytes, 2);
        format!("{label}: {bytes} ({size}{}B)\n", if size.contains(' ') { "" } else { " " })
    };
    let present = used + available;
    let sizes = [
        ("Configured Capacity", capacity),
        ("Present Capacity", present),
        ("DFS Remaining", available),
        ("DFS Used", used),
    ];
    Ok(format!(
        "{}DFS Used%: {:.2}%\n\nThis is Howdah's embedded namespace, with no datanodes. Its files are in {}\n",
        sizes.map(|(label, bytes)| line(label, bytes)).concat(),
        100.0 * used as f64 / present.max(1) as f64,
        root.local().unwrap_or_default().display(),
    ))
}

fn unsupported(command: &str, args: &[String], supported: &str) -> Error {
    Error::refused(format!("`{command} {}` is not supported; Howdah has {supported}", args.join(" ")))
}
