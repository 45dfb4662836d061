//! How to reach a cluster, from HBase's own settings.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use howdah_conf::{Configuration, Result, hadoop_user_name};

use crate::QUORUM;

const BOOTSTRAP_SERVERS: &str = "hbase.client.bootstrap.servers";
const MASTERS: &str = "hbase.masters";

/// Who knows where the master and `hbase:meta` are. Each server is `host:port`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Registry {
    /// A ZooKeeper ensemble.
    ZooKeeper {
        /// Its servers.
        servers: Vec<String>,
        /// HBase's znode.
        parent: String,
    },
    /// Some of the masters or region servers themselves.
    Rpc(Vec<String>),
}

/// A cluster's address, and how patient its client is.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Where to ask first.
    pub registry: Registry,
    /// The name that the servers are given.
    pub user: String,
    /// How long a server may take to accept a connection, and ZooKeeper to answer.
    pub connect_timeout: Duration,
    /// How long a server may be silent in a call.
    pub call_timeout: Duration,
    /// How long an operation is retried, or a procedure of the master's is waited for.
    pub operation_timeout: Duration,
    /// How often a call is tried again.
    pub retries: u32,
    /// The wait before the first retry. Later ones grow to a hundred times that.
    pub pause: Duration,
    /// The bytes after which a server ends one answer of a scan.
    pub scan_size: u64,
    /// Whether a put waits for the next millisecond after this client's last put to its row, so that both versions stay.
    pub keeps_every_version: bool,
    /// A folder that the region servers can read under the same name, for bulk loads.
    pub staging: Option<PathBuf>,
}

impl Settings {
    /// HBase's defaults, but for a shorter wait to connect.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            user: hadoop_user_name(),
            connect_timeout: Duration::from_secs(5),
            call_timeout: Duration::from_secs(60),
            operation_timeout: Duration::from_secs(1200),
            retries: 15,
            pause: Duration::from_millis(100),
            scan_size: 2 << 20,
            keeps_every_version: false,
            staging: None,
        }
    }

    pub(crate) fn read(conf: &Configuration, registry: Registry) -> Result<Self> {
        let authentication = "hbase.security.authentication";
        if !conf.get_or(authentication, "simple")?.trim().eq_ignore_ascii_case("simple") {
            return Err(conf.invalid(authentication, "simple, since Kerberos is not supported"));
        }
        let tls = "hbase.client.netty.tls.enabled";
        if conf.get_bool(tls, false)? {
            return Err(conf.invalid(tls, "false, since TLS is not supported"));
        }
        let default = Self::new(registry);
        // To HBase, a time-out of 0 is none.
        let timeout = |key, default: Duration| match conf.get_int(key, default.as_millis() as u32)? {
            0 => Ok(Duration::from_millis(i32::MAX as u64)),
            millis => Ok(Duration::from_millis(millis.into())),
        };
        Ok(Self {
            connect_timeout: timeout("hbase.ipc.client.socket.timeout.connect", default.connect_timeout)?,
            call_timeout: timeout("hbase.rpc.timeout", default.call_timeout)?,
            operation_timeout: timeout("hbase.client.operation.timeout", default.operation_timeout)?,
            retries: conf.get_int("hbase.client.retries.number", default.retries)?,
            pause: Duration::from_millis(conf.get_int("hbase.client.pause", default.pause.as_millis() as u32)?.into()),
            scan_size: conf.get_int("hbase.client.scanner.max.result.size", default.scan_size)?,
            staging: conf.get("howdah.client.staging.dir")?.filter(|dir| !dir.is_empty()).map(PathBuf::from),
            ..default
        })
    }
}

impl Registry {
    /// The one that the configuration names, if any.
    pub fn of(conf: &Configuration) -> Result<Option<Self>> {
        let servers = |key, port_key, default_port: u16| -> Result<Vec<String>> {
            let port = conf.get_int(port_key, default_port)?;
            Ok(conf.get_list(key)?.iter().map(|server| with_port(server, port)).collect())
        };
        let quorum = servers(QUORUM, "hbase.zookeeper.property.clientPort", 2181)?;
        let mut own = servers(BOOTSTRAP_SERVERS, "hbase.master.port", 16000)?;
        let class = conf.get_or("hbase.client.registry.impl", "")?;
        let wants_own = ["RpcConnectionRegistry", "MasterRegistry"].iter().any(|name| class.trim().ends_with(name));
        if wants_own && own.is_empty() {
            own = servers(MASTERS, "hbase.master.port", 16000)?;
        }
        Ok(match () {
            _ if !own.is_empty() && (wants_own || quorum.is_empty()) => Some(Self::Rpc(own)),
            _ if wants_own => return Err(conf.invalid(BOOTSTRAP_SERVERS, "a list of host:port, for this registry")),
            _ if quorum.is_empty() => None,
            _ => {
                let parent = conf.get_or("zookeeper.znode.parent", "/hbase")?.trim().trim_end_matches('/').into();
                Some(Self::ZooKeeper { servers: quorum, parent })
            }
        })
    }

    /// Its servers.
    pub fn servers(&self) -> &[String] {
        let (Self::ZooKeeper { servers, .. } | Self::Rpc(servers)) = self;
        servers
    }

    /// The setting that names them.
    pub fn key(&self) -> &'static str {
        if let Self::Rpc(_) = self { BOOTSTRAP_SERVERS } else { QUORUM }
    }
}

impl fmt::Display for Registry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.servers().join(","))
    }
}

/// A quorum's server may also be written as in `zoo.cfg`, `host:2888:3888`, where neither port is the clients'.
fn with_port(server: &str, port: u16) -> String {
    match server.split(':').collect::<Vec<_>>()[..] {
        [.., last] if last.ends_with(']') => format!("{server}:{port}"),
        [first, ..] if first.starts_with('[') => server.into(),
        [_, _] => server.into(),
        [host] | [host, _, _] if !host.is_empty() => format!("{host}:{port}"),
        _ => format!("[{server}]:{port}"),
    }
}
