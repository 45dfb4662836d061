//! The few ZooKeeper reads by which clients find HBase.
