//! The addresses in a tutorial's `hbase-site.xml`, which starting the server binds to this home.

use howdah_conf::{Configuration, Home, Uri, redact_url};
use howdah_fs::{Loopback, Namespace, Resolver};
use howdah_mapreduce::{Error, Result};
use howdah_server::{Options, Service};

use crate::output::warn;

const QUORUM: &str = "hbase.zookeeper.quorum";
const ROOT: &str = "hbase.rootdir";

/// Addresses that are free to stand for this home.
#[derive(Default)]
pub struct Bindings(Vec<Loopback>);

impl Bindings {
    /// Refuses a configuration that describes another HBase than this home's.
    pub fn check(conf: &Configuration, options: &Options) -> Result<Self> {
        let mut addresses = Vec::from_iter(root_address(conf, &options.home)?);
        let own = options.ports.get(&Service::ZooKeeper).and_then(|port| Loopback::parse(&format!("localhost:{port}")));
        for (server, address) in quorum(conf)? {
            let host = server.split(':').next();
            if address.is_none() && host != options.advertised_host.as_deref() {
                return Err(Error::new(format!(
                    "nothing was started: {QUORUM} names {server}, which is a real cluster's, and the server has only \
                     the tables of this home. To serve those, pass -D{QUORUM}=; if it is this machine's name, pass it \
                     as --advertised-host"
                )));
            }
            // Listening there shows that nothing else does. A port that is picked may be anyone's tomorrow.
            addresses.extend(address.filter(|_| address == own && options.ports[&Service::ZooKeeper] != 0));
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

/// Whether the quorum is on another machine, or is another program on this one.
pub fn names_a_cluster(conf: &Configuration, home: &Home) -> Result<bool> {
    for (_, address) in quorum(conf)? {
        match address {
            Some(address) if Namespace::of(home)?.is_bound(address)? || !address.has_listener() => {}
            _ => return Ok(true),
        }
    }
    Ok(false)
}

/// Each of its servers, with its address if that is on this machine.
fn quorum(conf: &Configuration) -> Result<Vec<(String, Option<Loopback>)>> {
    let port = conf.get_int(Service::ZooKeeper.port_key(), Service::ZooKeeper.default_port())?;
    let address = |server: &str| Loopback::parse(&format!("{server}:{port}")).or_else(|| Loopback::parse(server));
    Ok(conf.get_list(QUORUM)?.into_iter().map(|server| (server.clone(), address(&server))).collect())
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
