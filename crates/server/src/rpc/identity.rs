//! The names by which clients know the cluster and its two servers.

use howdah_client::protocol::admin::ServerName;
use howdah_client::protocol::admin::cluster::ClusterId;

use crate::{Context, Service};

#[derive(Clone)]
pub struct Identity {
    pub master: ServerName,
    pub region_server: ServerName,
    /// It has the form of a UUID, and is new with each start.
    pub id: ClusterId,
    /// The status page's port.
    pub info_port: Option<u32>,
}

impl Identity {
    pub fn of(context: &Context) -> Self {
        let start_code = context.started.as_millisecond() as u64;
        let server =
            |service| ServerName { host: context.host.clone(), port: context.port(service).into(), start_code };
        let id =
            format!("{:08x}-{:04x}-4000-8000-{start_code:012x}", std::process::id(), context.port(Service::Master));
        Self {
            master: server(Service::Master),
            region_server: server(Service::RegionServer),
            id: ClusterId { id },
            info_port: Some(context.port(Service::Status).into()).filter(|&port| port != 0),
        }
    }
}
