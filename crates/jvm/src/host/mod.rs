//! What a JVM asks of Howdah, over two pipes that nobody else can reach.
//!
//! | Request | Reply |
//! |---|---|
//! | `hello VERSION` | Nothing, or an error for another version of these requests |
//! | `scratch` | A local folder that lasts as long as the JVM |
//! | `shuffle` | Names and values by which to reach the shuffle |
//! | `tables QUORUM PORT` | The host and port to use in their place, or nothing to keep them |
//! | `VERB ROOT PATH ...` | See [`files`] |
//!
//! A reply starts with `ok`, or else it is the kind of an error and its message. `java/src/howdah/Host.java` is the
//! other end. When the requests end, unfinished output and the scratch folder are removed.

mod files;
mod output;
mod tables;
#[cfg(test)]
mod tests;
mod wire;

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;

use howdah_conf::{Configuration, Home};
use howdah_fs::Staging;
use signal_hook::consts::{SIGINT, SIGTERM};

use self::files::Files;
use self::tables::Tables;
use self::wire::Request;
use crate::error::Context;
use crate::{Result, cache, shuffle};

const VERSION: &str = "1";

/// The fields of a reply after `ok`.
type Reply = io::Result<Vec<String>>;

/// Serves the JVM that started this process, on standard input and output, until that JVM ends.
pub fn serve_parent(conf: Configuration) -> Result<()> {
    // Ctrl-C reaches both processes, and the JVM needs this one while it shuts down.
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::default()).when("serve", Path::new("java"))?;
    }
    Host::new(conf, Home::locate()?)?.serve(io::stdin(), io::stdout()).when("serve", Path::new("java"))
}

pub(crate) struct Host {
    conf: Configuration,
    files: Files,
    tables: Tables,
    shuffle: Option<shuffle::Service>,
    /// Last, so that it is removed after all that uses it has stopped.
    scratch: Staging,
}

impl Host {
    pub(crate) fn new(conf: Configuration, home: Home) -> Result<Host> {
        let scratch = Staging::temporary(&howdah_fs::Path::on_disk(&home.folder(cache::RUNS)?)?)?;
        let files = Files::new(conf.clone(), home.clone(), scratch.path().as_str().into());
        Ok(Host { conf, files, tables: Tables::new(home), shuffle: None, scratch })
    }

    pub(crate) fn scratch(&self) -> &Path {
        Path::new(self.scratch.path().as_str())
    }

    pub(crate) fn serve(&mut self, requests: impl Read, mut replies: impl Write) -> io::Result<()> {
        let mut requests = BufReader::new(requests);
        while let Some(request) = Request::read(&mut requests)? {
            let (outcome, mut fields) = match self.answer(request) {
                Ok(fields) => ("ok", fields),
                Err(error) => (kind_name(error.kind()), vec![error.to_string()]),
            };
            fields.insert(0, outcome.into());
            wire::write(&mut replies, &fields)?;
        }
        Ok(())
    }

    fn answer(&mut self, mut request: Request) -> Reply {
        match request.next::<String>()?.as_str() {
            "hello" if request.next::<String>()? == VERSION => Ok(Vec::new()),
            "hello" => Err(io::Error::other(
                "this classpath is from another version of Howdah; run `hadoop classpath` or `howdah link --java` again",
            )),
            "scratch" => Ok(vec![self.scratch.path().as_str().into()]),
            "shuffle" => self.shuffle(),
            "tables" => self.tables.locate(&self.conf, &request.next::<String>()?, &request.next::<String>()?),
            verb => self.files.answer(verb, request),
        }
    }

    fn shuffle(&mut self) -> Reply {
        if self.shuffle.is_none() {
            self.shuffle = Some(shuffle::Service::start(&self.conf, self.scratch())?);
        }
        Ok(self.shuffle.iter().flat_map(shuffle::Service::settings).flat_map(<[String; 2]>::from).collect())
    }
}

/// The errors for which Java has exceptions of their own.
fn kind_name(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::NotFound => "absent",
        ErrorKind::AlreadyExists | ErrorKind::ResourceBusy => "exists",
        ErrorKind::NotADirectory => "not-a-folder",
        ErrorKind::DirectoryNotEmpty => "not-empty",
        _ => "failed",
    }
}
