//! HBase's tools. The scripts share one real server, so each has its own tables.

use crate::check_hbase_tools;

#[test]
fn tools_on_tables() {
    check_hbase_tools("tools/tables", include_str!("tables.rb"));
}
