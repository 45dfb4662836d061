//! The messages of the master, the region servers' admin service and the registry.
