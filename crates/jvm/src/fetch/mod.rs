//! Fetching pinned jars. Only bytes with the pinned size and SHA-256 ever get a jar's name.

#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{panic, thread};

use howdah_conf::{Configuration, Uri, redact_url};
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::error::Context;
use crate::pins::Pin;
use crate::{Error, Result, cache, variable};

const CENTRAL: &str = "https://repo.maven.apache.org/maven2";
const CONNECTIONS: usize = 4;
/// For a connection, and then for the start of an answer.
const PATIENCE: Duration = Duration::from_secs(30);
/// For the whole of one jar, of 7 MB at most.
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);

/// A Maven repository: a URL, or a local folder.
pub(crate) struct Repository(String);

impl Repository {
    pub(crate) fn configured(conf: &Configuration) -> Result<Self> {
        let mirror = match variable("HOWDAH_MAVEN_MIRROR") {
            Some(mirror) => mirror.to_string_lossy().into_owned(),
            None => conf.get_or("howdah.maven.mirror", CENTRAL)?.to_string(),
        };
        Ok(Self(mirror.trim().trim_end_matches('/').into()))
    }

    /// The files of `pins` in `folder`, after fetching those that are not there.
    pub(crate) fn fetch(&self, what: &str, pins: &[Pin], folder: &Path, tell: &dyn Fn(&str)) -> Result<Vec<PathBuf>> {
        let file = |pin: &Pin| folder.join(pin.file_name());
        let is_missing = |pin: &&Pin| !fs::metadata(file(pin)).is_ok_and(|found| found.len() == pin.size);
        let _lock = pins.iter().find(is_missing).map(|_| cache::lock(folder)).transpose()?;
        let missing: Vec<_> = pins.iter().filter(is_missing).collect();
        if !missing.is_empty() {
            let megabytes = missing.iter().map(|pin| pin.size).sum::<u64>().div_ceil(1_000_000);
            let (source, folder) = (redact_url(&self.0), folder.display());
            tell(&format!("Fetching {what} ({megabytes} MB) from {source} into {folder}. This happens once."));
            let agent = agent();
            let fetch = |pin: &&Pin| cache::publish(&file(pin), |draft| self.download(&agent, pin, draft));
            thread::scope(|scope| {
                let shares = missing.chunks(missing.len().div_ceil(CONNECTIONS));
                let threads: Vec<_> = shares.map(|pins| scope.spawn(|| pins.iter().try_for_each(fetch))).collect();
                threads.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|e| panic::resume_unwind(e)))
            })?;
        }
        Ok(pins.iter().map(file).collect())
    }

    fn download(&self, agent: &Agent, pin: &Pin, draft: &Path) -> Result<()> {
        let url = format!("{}/{}", self.0, pin.path());
        let fail = |problem: &dyn ToString| Error::Fetch {
            url: redact_url(&url).to_string(),
            problem: redact_url(&problem.to_string()).to_string(),
        };
        let source: Box<dyn Read> = match Uri::parse(&url) {
            uri if uri.scheme.is_none() || uri.is_local() => Box::new(File::open(uri.path).map_err(|e| fail(&e))?),
            _ => Box::new(agent.get(&url).call().map_err(|e| fail(&e))?.into_body().into_reader()),
        };
        let mut bytes = Vec::new();
        source.take(pin.size + 1).read_to_end(&mut bytes).map_err(|e| fail(&e))?;
        let found = cache::hex(&Sha256::digest(&bytes));
        if found != pin.sha256 {
            return Err(fail(&format!("its SHA-256 checksum is {found}, not {}, so it was discarded", pin.sha256)));
        }
        File::create(draft).and_then(|mut file| file.write_all(&bytes)).when("write", draft)
    }
}

/// It trusts the system's certificates, and follows the usual proxy variables.
fn agent() -> Agent {
    Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .user_agent(concat!("howdah/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(PATIENCE))
        .timeout_recv_response(Some(PATIENCE))
        .timeout_recv_body(Some(LONGEST_DOWNLOAD))
        .build()
        .into()
}
