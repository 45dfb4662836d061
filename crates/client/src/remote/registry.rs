//! Asking where the master and `hbase:meta` are. Each of the registry's servers is tried once.

use howdah_store::Error;

use super::Registry;
use super::cluster::{Call, Cluster, Service};
use super::connection::describe;
use super::retry::{Attempt, Effect, Failure};
use super::zookeeper::{self, Znode};
use crate::protocol::admin::cluster::{ClusterId, MetaLocations, Servers};
use crate::protocol::admin::{ServerName, znode};
use crate::protocol::{Message, Subject};

impl Cluster {
    /// Fails unless there is a cluster.
    pub fn probe(&self) -> Attempt<()> {
        let Registry::ZooKeeper { parent, .. } = &self.settings.registry else {
            return self.ask_registry::<ClusterId>("GetClusterId").map(drop);
        };
        self.znode::<ClusterId>(parent, znode::CLUSTER_ID)?.map(drop).ok_or_else(|| {
            let servers = &self.settings.registry;
            let advice = "start HBase, or set zookeeper.znode.parent to its znode";
            Error::Unavailable(format!("the ZooKeeper at {servers} has no HBase under {parent}; {advice}")).into()
        })
    }

    pub fn find_master(&self) -> Attempt<ServerName> {
        let server = match &self.settings.registry {
            Registry::ZooKeeper { parent, .. } => {
                self.znode::<znode::Master>(parent, znode::MASTER)?.map(|master| master.server)
            }
            Registry::Rpc(_) => self.ask_registry::<Servers>("GetActiveMaster")?.servers.pop(),
        };
        server.ok_or_else(|| Failure::NotRun("HBase has no active master".into()))
    }

    pub fn find_meta(&self) -> Attempt<ServerName> {
        let server = match &self.settings.registry {
            Registry::ZooKeeper { parent, .. } => {
                self.znode::<znode::MetaServer>(parent, znode::META_SERVER)?.map(|meta| meta.server)
            }
            Registry::Rpc(_) => {
                let MetaLocations { locations } = self.ask_registry("GetMetaRegionLocations")?;
                locations.into_iter().find(|location| location.region.replica == 0).and_then(|location| location.server)
            }
        };
        server.ok_or_else(|| Failure::NotRun("no server has hbase:meta".into()))
    }

    fn znode<M: Message + Default>(&self, parent: &str, child: &str) -> Attempt<Option<M>> {
        let path = format!("{parent}/{child}");
        self.first_answer(|server| match zookeeper::read(server, &path, self.settings.connect_timeout) {
            Ok(Znode::Found(data)) => Ok(Some(znode::decode(&path, &data)?)),
            Ok(Znode::Missing) => Ok(None),
            Ok(Znode::Forbidden) => {
                let problem = format!("the ZooKeeper at {server} asks for Kerberos (SASL), which is not supported");
                Err(Error::Invalid(problem).into())
            }
            Err(error) => Err(Failure::NotRun(format!("ZooKeeper at {server}: {}", describe(&error)))),
        })
    }

    fn ask_registry<R: Message + Default>(&self, method: &'static str) -> Attempt<R> {
        let call = Call { service: Service::Registry, method, effect: Effect::None, subject: Subject::default() };
        self.first_answer(|server| self.ask(&self.server(server), call, &()))
    }

    fn first_answer<T>(&self, ask: impl Fn(&str) -> Attempt<T>) -> Attempt<T> {
        let mut servers: Vec<_> = self.settings.registry.servers().iter().collect();
        fastrand::shuffle(&mut servers);
        let mut causes = Vec::new();
        for server in servers {
            match ask(server) {
                Err(Failure::NotRun(cause) | Failure::Unheard(cause) | Failure::Unknown(cause)) => causes.push(cause),
                outcome => return outcome,
            }
        }
        causes.sort();
        Err(Failure::Unheard(format!("cannot reach HBase ({})", causes.join("; "))))
    }
}
