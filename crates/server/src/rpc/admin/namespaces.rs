//! The calls about namespaces.

use std::collections::BTreeMap;

use howdah_client::protocol::Exception;
use howdah_client::protocol::admin::NamespaceDescriptor;
use howdah_client::protocol::admin::master::{Names, Namespace, Namespaces, OfNamespace, Started};
use howdah_store::Error;

use super::STARTED;
use crate::rpc::{Result, Rpc};

const CONSTRAINT: &str = "org.apache.hadoop.hbase.constraint.ConstraintException";

pub fn create(rpc: &Rpc, Namespace { descriptor, .. }: Namespace) -> Result<Started> {
    Ok(rpc.context.store.create_namespace(&descriptor.name, descriptor.properties()).map(|()| STARTED)?)
}

pub fn modify(rpc: &Rpc, Namespace { descriptor, .. }: Namespace) -> Result<Started> {
    Ok(rpc.context.store.alter_namespace(&descriptor.name, descriptor.properties()).map(|()| STARTED)?)
}

pub fn delete(rpc: &Rpc, OfNamespace { name, .. }: OfNamespace) -> Result<Started> {
    rpc.context.store.drop_namespace(&name).map(|()| STARTED).map_err(|error| match error {
        Error::Invalid(message) => Exception::refusal(CONSTRAINT, message),
        error => error.into(),
    })
}

pub fn describe(rpc: &Rpc, OfNamespace { name, .. }: OfNamespace) -> Result<Namespace> {
    Ok(Namespace { descriptor: NamespaceDescriptor::new(&name, properties(rpc, &name)?) })
}

pub fn descriptors(rpc: &Rpc, (): ()) -> Result<Namespaces> {
    let all = rpc.context.store.namespaces()?.into_iter();
    Ok(Namespaces { descriptors: all.map(|(name, properties)| NamespaceDescriptor::new(&name, properties)).collect() })
}

pub fn names(rpc: &Rpc, (): ()) -> Result<Names> {
    Ok(Names { names: rpc.context.store.namespaces()?.into_keys().collect() })
}

pub fn properties(rpc: &Rpc, name: &str) -> Result<BTreeMap<String, String>, Error> {
    rpc.context.store.namespaces()?.remove(name).ok_or_else(|| Error::NoNamespace(name.into()))
}
