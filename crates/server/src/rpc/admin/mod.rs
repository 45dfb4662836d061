//! The calls that are not about rows.
//!
//! Each is finished when it is answered. So where HBase starts a procedure, the client is given one that has ended.

mod cluster;
mod compactions;
mod namespaces;
mod snapshots;
mod tables;

use howdah_client::protocol::admin::master::{Flag, ProcedureResult, Started};
use howdah_client::protocol::{Bytes, Message, PrepareBulkLoadResponse};
use parking_lot::Mutex;

use self::compactions::Compactions;
use super::reply::Replies;
use super::{Result, Rpc, bulk_load, refusal};

/// The largest request. A message can take twenty times its size once it is decoded.
const MAX_REQUEST: usize = 4 << 20;

const STARTED: Started = Started { procedure: Some(1) };
const YES: Flag = Flag { value: true };
const NO: Flag = Flag { value: false };

#[derive(Default)]
pub struct State {
    /// Held while a schema is read, changed and written.
    altering: Mutex<()>,
    compactions: Compactions,
}

/// Answers the call with this ID, and tells whether it succeeded.
type Call = fn(&Rpc, u32, Bytes, &mut Replies) -> bool;

macro_rules! calls {
    ($($($name:literal)|+ => $handler:expr,)*) => {
        /// The call with this name, in any of the services, and that name.
        pub fn find(method: &[u8]) -> Option<(&'static str, Call)> {
            match str::from_utf8(method).ok()? {
                $($($name => Some(($name, |rpc, id, message, replies| replies.answer(id, run(rpc, message, $handler)))),)+)*
                _ => None,
            }
        }
    };
}

calls! {
    "GetClusterId" | "GetConnectionRegistry" => |rpc, ()| Ok(rpc.identity.id.clone()),
    "GetActiveMaster" | "GetBootstrapNodes" => cluster::master,
    "GetMasters" => cluster::masters,
    "GetMetaRegionLocations" => cluster::meta_locations,
    "GetClusterStatus" => cluster::status,
    "GetServerInfo" => cluster::server_info,
    "GetOnlineRegion" => cluster::online_regions,
    "GetRegionInfo" => cluster::region_state,
    "GetRegionLoad" => cluster::region_loads,
    "FlushRegion" => cluster::flush_region,
    "CompactRegion" => cluster::compact_region,

    "CreateTable" => tables::create,
    "DeleteTable" => tables::delete,
    "truncateTable" => tables::truncate,
    "EnableTable" => |rpc, request| tables::set_enabled(rpc, request, true),
    "DisableTable" => |rpc, request| tables::set_enabled(rpc, request, false),
    "ModifyTable" => tables::modify,
    "AddColumn" => tables::add_family,
    "ModifyColumn" => tables::modify_family,
    "DeleteColumn" => tables::delete_family,
    "FlushTable" => tables::flush,
    "ExecProcedure" => tables::run_procedure,
    "GetTableState" => tables::state,
    "GetSchemaAlterStatus" => tables::alter_status,
    "GetTableNames" => tables::names,
    "GetTableDescriptors" => tables::schemas,
    "ListTableNamesByNamespace" => tables::names_in_namespace,
    "ListTableDescriptorsByNamespace" => tables::schemas_in_namespace,
    "ListTableNamesByState" => tables::names_in_state,
    "ListTableDescriptorsByState" => tables::schemas_in_state,

    "CreateNamespace" => namespaces::create,
    "ModifyNamespace" => namespaces::modify,
    "DeleteNamespace" => namespaces::delete,
    "GetNamespaceDescriptor" => namespaces::describe,
    "ListNamespaceDescriptors" => namespaces::descriptors,
    "ListNamespaces" => namespaces::names,

    "Snapshot" => snapshots::take,
    "IsSnapshotDone" => snapshots::is_done,
    "RestoreSnapshot" => snapshots::restore,
    "DeleteSnapshot" => snapshots::delete,
    "GetCompletedSnapshots" => snapshots::list,

    "BulkLoadHFile" => bulk_load::load,
    // In HBase the token is a folder through which the files pass. They need none here.
    "PrepareBulkLoad" => |_, ()| Ok(PrepareBulkLoadResponse { token: "howdah".into() }),
    "CleanupBulkLoad" => |_, ()| Ok(()),

    "getProcedureResult" => |_, ()| Ok(ProcedureResult { state: ProcedureResult::FINISHED, failure: None }),
    "IsMasterRunning" | "IsProcedureDone" | "IsRestoreSnapshotDone" => |_, ()| Ok(YES),
    // There is one server, and nothing to balance, split or merge.
    "IsMasterInMaintenanceMode" | "IsBalancerEnabled" | "Balance" | "IsSplitOrMergeEnabled" | "IsNormalizerEnabled"
        | "IsCatalogJanitorEnabled" | "IsCleanerChoreEnabled" | "IsSnapshotCleanupEnabled" | "IsRpcThrottleEnabled"
        => |_, ()| Ok(NO),
    // Empty lists.
    "getSecurityCapabilities" | "GetProcedures" | "GetLocks" | "ListReplicationPeers" | "ListDecommissionedRegionServers"
        => |_, ()| Ok(()),
}

fn run<Q: Message + Default, A: Message>(rpc: &Rpc, message: Bytes, handler: fn(&Rpc, Q) -> Result<A>) -> Result<A> {
    if message.len() > MAX_REQUEST {
        return Err(refusal(format!("such a request may have {MAX_REQUEST} bytes, and this has {}", message.len())));
    }
    let request = Q::decode(message).map_err(|cause| refusal(format!("a message is malformed: {cause}")))?;
    handler(rpc, request)
}
