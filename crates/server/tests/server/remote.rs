//! Howdah's client on Howdah's server.

#[path = "../../../../conformance/remote/mod.rs"]
mod scenarios;

use std::sync::Arc;

use howdah_client::{Location, Registry, Settings};
use howdah_conf::{Configuration, Home};
use howdah_fs::MemoryFs;
use howdah_server::{Options, Server, Service};
use howdah_store::{Embedded, Error, Row, Selection};
use scenarios::{admin, loading, model, retries};
use tempfile::TempDir;

fn start(folder: &TempDir) -> Server {
    let mut conf = Configuration::default();
    conf.set("hbase.bulkload.staging.dir", folder.path().display());
    let store = Embedded::open(&MemoryFs::new().path("/tables"), Default::default()).unwrap();
    Server::start(&conf, Arc::new(store), Options::private(Home::at(&folder.path().join("home")).unwrap())).unwrap()
}

fn check(scenario: fn(&Settings)) {
    let folder = TempDir::new().unwrap();
    let server = start(&folder);
    let registry = Registry::Rpc(vec![format!("127.0.0.1:{}", server.running().ports[&Service::Master])]);
    scenario(&Settings { staging: Some(folder.path().into()), ..Settings::new(registry) });
}

macro_rules! scenarios {
    ($($module:ident::$name:ident),* $(,)?) => {
        $(
            #[test]
            fn $name() {
                check($module::$name);
            }
        )*
    };
}

scenarios![
    admin::a_table_s_life,
    admin::writes_keep_their_order,
    loading::files_or_puts,
    loading::replacing,
    model::agrees_with_embedded,
    retries::changes_apply_once,
    retries::what_cannot_be_repeated_is_not,
    retries::scans_resume,
    retries::retries_are_bounded,
    retries::damaged_answers_end,
];

#[test]
fn a_quorum_leads_to_the_server_until_that_stops() {
    let (folder, mut conf) = (TempDir::new().unwrap(), Configuration::default());
    let server = start(&folder);
    server.running().configure(&mut conf);
    conf.set("hbase.client.pause", 1);
    conf.set("hbase.client.retries.number", 2);
    let open = |conf: &Configuration| Location::of(conf, &Home::at(&folder.path().join("other")).unwrap())?.open();
    let (_, table) = scenarios::create(&*open(&conf).unwrap(), "found", &[]);
    scenarios::fill(&*table, 1, 1);

    conf.set("zookeeper.znode.parent", "/elsewhere");
    assert!(matches!(open(&conf), Err(Error::Unavailable(text)) if text.contains("no HBase under /elsewhere")));
    server.stop();
    let outcome = table.get(b"r", &Selection::default(), &mut Row::new());
    assert!(matches!(&outcome, Err(Error::Unavailable(text)) if text.contains("cannot reach HBase")), "{outcome:?}");
}
