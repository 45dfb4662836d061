//! The znodes that HBase's clients read.
//!
//! ```text
//! /hbase/hbaseid, master, meta-region-server
//!        rs/SERVER, backup-masters
//!        table/TABLE                 whether it is enabled, for HBase 1's clients
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use howdah_client::protocol::admin::master::TableState;
use howdah_client::protocol::admin::znode::{self, Master, MetaServer};
use howdah_store::{Error, Store};

use crate::rpc::Identity;
use crate::{Context, Result};

pub struct Nodes {
    /// By their paths. The root is the empty one.
    fixed: BTreeMap<String, Vec<u8>>,
    tables_path: String,
    store: Arc<dyn Store>,
}

impl Nodes {
    pub fn new(context: &Context) -> Result<Self> {
        let Identity { master, region_server, id, info_port } = Identity::of(context);
        let parent = context.conf.get_or("zookeeper.znode.parent", "/hbase")?;
        let parent = parent.trim().trim_end_matches('/');
        let own_node = format!("rs/{region_server}");
        let meta = MetaServer { server: region_server, rpc_version: 0, state: Some(MetaServer::OPEN) };
        let leaves = [
            (znode::CLUSTER_ID, znode::encode(&id)),
            (znode::MASTER, znode::encode(&Master { server: master, rpc_version: 0, info_port })),
            (znode::META_SERVER, znode::encode(&meta)),
            (&own_node, Vec::new()),
            ("backup-masters", Vec::new()),
            ("table", Vec::new()),
        ];
        let mut fixed = BTreeMap::new();
        for (name, data) in leaves {
            let path = format!("{parent}/{name}");
            fixed.extend(path.match_indices('/').map(|(end, _)| (path[..end].to_owned(), Vec::new())));
            fixed.insert(path, data);
        }
        Ok(Self { fixed, tables_path: format!("{parent}/table"), store: context.store.clone() })
    }

    /// `None` if there is no such node.
    pub fn data(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(table) = child_name(&self.tables_path, path) else {
            return Ok(self.fixed.get(path.trim_end_matches('/')).cloned());
        };
        match table.parse().and_then(|name| self.store.describe(&name)) {
            Ok(info) => Ok(Some(znode::encode(&TableState::new(info.is_enabled)))),
            Err(Error::NoTable(_) | Error::Invalid(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn children(&self, path: &str) -> Result<BTreeSet<String>, Error> {
        if path == self.tables_path {
            return Ok(self.store.tables()?.iter().map(ToString::to_string).collect());
        }
        let parent = path.trim_end_matches('/');
        Ok(self.fixed.keys().filter_map(|other| child_name(parent, other)).map(String::from).collect())
    }
}

fn child_name<'a>(parent: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(parent)?.strip_prefix('/').filter(|name| !name.is_empty() && !name.contains('/'))
}
