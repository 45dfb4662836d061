//! Scripts for `hbase shell`. They share one real server, so each has its own tables and lists only those.

mod random;

use crate::check_hbase_shell;

/// Literals, operators, control flow and the supported methods give what JRuby gives.
#[test]
fn ruby() {
    check_hbase_shell("shell/ruby", include_str!("ruby.rb"));
}

#[test]
fn tables() {
    check_hbase_shell("shell/tables", include_str!("tables.rb"));
}

#[test]
fn rows() {
    check_hbase_shell("shell/rows", include_str!("rows.rb"));
}

#[test]
fn random_scripts() {
    check_hbase_shell("shell/random", &(0..8).map(random::script).collect::<String>());
}

/// Where HBase's shell loses data or misleads. `docs/shell.md` lists each.
#[test]
fn differences() {
    check_hbase_shell("shell/differences", include_str!("differences.rb"));
}
