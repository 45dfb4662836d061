//! What a server offers, each on a port of its own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The port of each service that is offered.
pub type Ports = BTreeMap<Service, u16>;

/// One of the listeners of a stand-alone HBase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Service {
    /// The reads by which clients find the next two.
    ZooKeeper,
    /// The master's RPC.
    Master,
    /// The region server's RPC.
    RegionServer,
    /// Thrift 1.
    Thrift,
    /// The status page, the metrics and the health check.
    Status,
}

impl Service {
    /// All of them, in order.
    pub const ALL: [Self; 5] = [Self::ZooKeeper, Self::Master, Self::RegionServer, Self::Thrift, Self::Status];

    /// Its name in metrics and in JSON.
    pub fn name(self) -> &'static str {
        ["zookeeper", "master", "regionserver", "thrift", "status"][self as usize]
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        ["ZooKeeper", "Master RPC", "Region server RPC", "Thrift", "Status page"][self as usize]
    }

    /// HBase's port for it.
    pub fn default_port(self) -> u16 {
        [2181, 16000, 16020, 9090, 16010][self as usize]
    }

    /// HBase's setting for that port.
    pub fn port_key(self) -> &'static str {
        match self {
            Self::ZooKeeper => "hbase.zookeeper.property.clientPort",
            Self::Master => "hbase.master.port",
            Self::RegionServer => "hbase.regionserver.port",
            Self::Thrift => "hbase.regionserver.thrift.port",
            Self::Status => "hbase.master.info.port",
        }
    }
}
