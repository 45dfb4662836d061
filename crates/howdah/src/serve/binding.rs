//! The addresses in a tutorial's `hbase-site.xml`, which starting the server binds to this home.

use std::net::SocketAddr;

use howdah_client::Registry;
use howdah_conf::{Configuration, Home, Uri, redact_url};
use howdah_fs::{Loopback, Namespace, Resolver};
use howdah_mapreduce::{Error, Result};
use howdah_server::Options;

use crate::output::warn;

const ROOT: &str = "hbase.rootdir";

/// Addresses that are free to stand for this home.
#[derive(Default)]
pub struct Bindings(Vec<Loopback>);

impl Bindings {
    /// Refuses a configuration that describes another HBase than this home's.
    pub fn check(conf: &Configuration, options: &Options) -> Result<Self> {
        let mut addresses = Vec::from_iter(root_address(conf, &options.home)?);
        let Some(registry) = Registry::of(conf)? else { return Ok(Self(addresses)) };
        for server in registry.servers() {
            let (host, port) = server.rsplit_once(':').unwrap_or((server, ""));
            let address = Loopback::parse(server);
            if address.is_none() && Some(host) != options.advertised_host.as_deref() {
                let key = registry.key();
                return Err(Error::new(format!(
                    "nothing was started: {key} names {server}, and the server has only the tables of this home. To \
                     serve those, pass -D{key}=; if that is this machine's name, pass it as --advertised-host"
                )));
            }
            // Listening there shows that nothing else does. A port that is picked may be anyone's tomorrow.
            let is_own = options.ports.values().any(|&own| own != 0 && port.parse() == Ok(own));
            addresses.extend(address.filter(|address| is_own && listens_at(options, address)));
        }
        Ok(Self(addresses))
    }

    pub fn make(self, home: &Home) -> Result<()> {
        let namespace = Namespace::of(home)?;
        for address in self.0 {
            if !namespace.is_bound(address)? {
                namespace.bind(address)?;
            }
        }
        Ok(())
    }
}

/// Whether the server's address covers this one, whatever the ports.
fn listens_at(options: &Options, address: &Loopback) -> bool {
    let is_same = |address: SocketAddr| address.ip() == options.address;
    options.address.is_unspecified() || address.to_string().parse().is_ok_and(is_same)
}

/// The NameNode's address in `hbase.rootdir`, if it has one. It must be on this machine, with nothing listening.
fn root_address(conf: &Configuration, home: &Home) -> Result<Option<Loopback>> {
    // HBase's own default, `${hbase.tmp.dir}/hbase`, is local.
    let Some(root) = conf.get(ROOT)? else { return Ok(None) };
    let (uri, shown) = (Uri::parse(root.trim()), redact_url(root.trim()));
    let is_hdfs = uri.scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("hdfs"));
    let problem = match Loopback::parse(uri.authority).filter(|_| is_hdfs) {
        _ if is_hdfs && uri.authority.is_empty() => return Ok(None),
        _ if uri.scheme.is_none() || uri.is_local() => {
            let marker = Resolver::new(conf)?.local().resolve(&format!("{}/hbase.version", root.trim()));
            if marker.and_then(|marker| marker.exists()).unwrap_or(false) {
                let home = home.path().display();
                warn(&format!("{ROOT} is {shown}, and HBase's tables there are not served: Howdah's are in {home}"));
            }
            return Ok(None);
        }
        Some(address) if !address.has_listener() => return Ok(Some(address)),
        Some(_) => "another program listens there, perhaps a real NameNode; stop it, or remove the setting",
        None => "the server keeps its tables in Howdah's home; remove the setting, or use hdfs://localhost:9000/hbase",
    };
    Err(Error::new(format!("nothing was started: {ROOT} is {shown}, and {problem}")))
}
