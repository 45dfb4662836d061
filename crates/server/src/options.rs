//! Where a server listens, whom it serves, and how much a client may cost it.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::time::Duration;

use howdah_conf::{Configuration, Home};

use crate::{Error, Ports, Result, Service};

/// Settings that must not be ignored, since clients could not connect or would be less safe than they think. Each has
/// the value that turns it off.
const UNSUPPORTED: [(&str, &str, &str); 6] = [
    ("hbase.security.authentication", "simple", "Kerberos"),
    ("hbase.security.authorization", "false", "access control"),
    ("hbase.server.netty.tls.enabled", "false", "TLS"),
    ("hbase.thrift.ssl.enabled", "false", "TLS"),
    ("hbase.thrift.security.qop", "", "SASL"),
    ("hbase.regionserver.thrift.http", "false", "Thrift over HTTP"),
];

/// How to run a server.
#[derive(Clone)]
pub struct Options {
    /// The home whose files and jobs it shows.
    pub home: Home,
    /// Where it listens. `127.0.0.1` also stands for `::1`, since `localhost` may be either.
    pub address: IpAddr,
    /// What it offers. For a port of 0 it picks a free one.
    pub ports: Ports,
    /// The name by which clients are told to reach it. The default is `localhost`, or what `address` suggests.
    pub advertised_host: Option<String>,
    /// Serves whoever can connect. Without it, only this user is served, and only on a loopback address.
    pub allows_unauthenticated: bool,
    /// Whether [`Running::on`](crate::Running::on) finds it.
    pub is_listed: bool,
    /// The cluster whose tables it serves, if they are not the home's. That is only for the listing.
    pub cluster: Option<String>,
    /// What bounds a client's cost.
    pub limits: Limits,
    /// Hears of each connection that is refused or cut off, a few times a second at most.
    pub log: Arc<dyn Fn(&str) + Send + Sync>,
}

/// What bounds the cost of clients that are many, slow or wrong.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most connections to each service.
    pub connections: usize,
    /// The most bytes of one request.
    pub request_size: usize,
    /// The most bytes of large requests that are held at once. As many again may wait for clients that read slowly.
    pub memory: usize,
    /// How long a request that has begun may stall, or a reply be left unread.
    pub patience: Duration,
    /// How long requests under way have to finish when the server stops.
    pub grace: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        let (patience, grace) = (Duration::from_secs(30), Duration::from_secs(10));
        Self { connections: 4096, request_size: 256 << 20, memory: 256 << 20, patience, grace }
    }
}

impl Options {
    /// The setting for [`address`](Self::address).
    pub const ADDRESS: &str = "howdah.serve.address";
    /// The setting for [`advertised_host`](Self::advertised_host).
    pub const ADVERTISED_HOST: &str = "howdah.serve.advertised.host";
    /// The setting for [`allows_unauthenticated`](Self::allows_unauthenticated).
    pub const UNAUTHENTICATED: &str = "howdah.serve.allow.unauthenticated";

    /// A server for this process and its children: only what HBase's own client needs, on picked ports, and not listed.
    pub fn private(home: Home) -> Self {
        Self {
            home,
            address: Ipv4Addr::LOCALHOST.into(),
            ports: [Service::ZooKeeper, Service::Master, Service::RegionServer].map(|service| (service, 0)).into(),
            advertised_host: None,
            allows_unauthenticated: false,
            is_listed: false,
            cluster: None,
            limits: Limits::default(),
            log: Arc::new(|_| {}),
        }
    }

    /// A listed server with every service, as the settings say. A port of -1 turns off Thrift or the status page.
    pub fn configured(conf: &Configuration, home: Home) -> Result<Self> {
        for (key, plain, feature) in UNSUPPORTED {
            if !conf.get_or(key, plain)?.trim().eq_ignore_ascii_case(plain) {
                return Err(Error::Refused(format!("{key} asks for {feature}, which is not supported; remove it")));
            }
        }
        let mut ports = Ports::new();
        for service in Service::ALL {
            let key = service.port_key();
            match conf.get_int(key, i64::from(service.default_port()))? {
                -1 if matches!(service, Service::Thrift | Service::Status) => {}
                port => _ = ports.insert(service, port.try_into().map_err(|_| conf.invalid(key, "a port"))?),
            }
        }
        let address = match conf.get_or(Self::ADDRESS, "localhost")?.trim() {
            "localhost" => Ipv4Addr::LOCALHOST.into(),
            address => address.parse().map_err(|_| conf.invalid(Self::ADDRESS, "an IP address, such as 0.0.0.0"))?,
        };
        let usual = Limits::default();
        let size = |key, usual| conf.get_size(key).map(|size| size.map_or(usual, |size| size as usize));
        let limits = Limits {
            connections: conf.get_int("howdah.serve.connections", usual.connections)?,
            request_size: size("hbase.ipc.max.request.size", usual.request_size)?,
            memory: size("howdah.serve.request.memory", usual.memory)?,
            ..usual
        };
        Ok(Self {
            address,
            ports,
            advertised_host: conf.get(Self::ADVERTISED_HOST)?.map(|host| host.trim().into()),
            allows_unauthenticated: conf.get_bool(Self::UNAUTHENTICATED, false)?,
            is_listed: true,
            limits,
            ..Self::private(home)
        })
    }

    /// The name to advertise, if these options are safe to run with.
    pub(crate) fn checked_host(&self) -> Result<String> {
        if !self.address.is_loopback() && !self.allows_unauthenticated {
            return Err(Error::Refused(format!(
                "Howdah has no authentication, so whoever can reach {} could read, change and delete every table. If \
                 that is meant, add --allow-unauthenticated",
                self.address
            )));
        }
        let is_legal = |c: char| c.is_ascii_alphanumeric() || "-._:".contains(c);
        match &self.advertised_host {
            Some(host) if !host.is_empty() && host.chars().all(is_legal) => Ok(host.clone()),
            Some(host) => Err(Error::Refused(format!("the advertised host {host:?} is no host name or IP address"))),
            None if self.address == Ipv4Addr::LOCALHOST => Ok("localhost".into()),
            None if self.address.is_unspecified() => Ok(rustix::system::uname().nodename().to_string_lossy().into()),
            None => Ok(self.address.to_string()),
        }
    }
}
