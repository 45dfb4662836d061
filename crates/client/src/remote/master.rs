//! Calls to the active master, and waiting for its procedures.

use std::sync::Arc;
use std::time::{Duration, Instant};

use howdah_store::{Error, Result, Schema, TableName};
use parking_lot::Mutex;

use super::cluster::{Call, Cluster, Server, Service};
use super::retry::{Effect, Failure};
use crate::protocol::admin::master::{FindSchemas, ProcedureResult, Schemas, Started};
use crate::protocol::{Exception, Message, Subject};

/// The waits between questions about a procedure grow from the first to the second.
const POLLS: (Duration, Duration) = (Duration::from_millis(5), Duration::from_millis(500));

pub struct Master {
    cluster: Arc<Cluster>,
    /// Kept until a call to it fails.
    server: Mutex<Option<Arc<Server>>>,
}

pub fn about(table: &TableName) -> Subject<'_> {
    Subject { table: Some(table), name: None }
}

impl Master {
    pub fn new(cluster: Arc<Cluster>) -> Self {
        Self { cluster, server: Mutex::default() }
    }

    /// A call that changes nothing.
    pub fn ask<R: Message + Default>(
        &self,
        method: &'static str,
        subject: Subject,
        request: &impl Message,
    ) -> Result<R> {
        self.call(Call { service: Service::Master, method, effect: Effect::None, subject }, request)
    }

    /// A call that changes something, and so is not sent twice.
    pub fn order<R: Message + Default>(
        &self,
        method: &'static str,
        subject: Subject,
        request: &impl Message,
    ) -> Result<R> {
        self.call(Call { service: Service::Master, method, effect: Effect::Once, subject }, request)
    }

    /// The same, for one that starts a procedure. It returns when that has ended.
    pub fn run(&self, method: &'static str, subject: Subject, request: &impl Message) -> Result<()> {
        let started: Started = self.order(method, subject, request)?;
        if started.procedure.is_none() {
            return Ok(());
        }
        self.wait(method, || {
            let ProcedureResult { state, failure } = self.ask("getProcedureResult", subject, &started)?;
            if let Some(cause) = failure.map(|failure| failure.cause.unwrap_or_default()) {
                return Err(Exception::from_trace(cause.class(), cause.message(), true).to_error(subject));
            }
            match state {
                ProcedureResult::NOT_FOUND => Err(Error::Unavailable("the master has forgotten it".into())),
                _ => Ok(state == ProcedureResult::FINISHED),
            }
        })
    }

    /// Waits for work that has begun.
    pub fn wait(&self, method: &str, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
        let (start, mut pause) = (Instant::now(), POLLS.0);
        let unknown = |cause| Error::Io(format!("{method} has begun, and may yet succeed, but {cause}"));
        while !is_done().map_err(|error| if let Error::Unavailable(cause) = error { unknown(cause) } else { error })? {
            if start.elapsed() > self.cluster.settings.operation_timeout {
                return Err(unknown("hbase.client.operation.timeout has passed".into()));
            }
            std::thread::sleep(pause);
            pause = POLLS.1.min(pause * 5 / 4);
        }
        Ok(())
    }

    pub fn schema(&self, table: &TableName) -> Result<Schema> {
        let request = FindSchemas { tables: vec![table.into()], ..FindSchemas::default() };
        let Schemas { schemas } = self.ask("GetTableDescriptors", about(table), &request)?;
        schemas.first().ok_or_else(|| Error::NoTable(table.clone()))?.parse()
    }

    fn call<R: Message + Default>(&self, call: Call, request: &impl Message) -> Result<R> {
        self.cluster.retry(call.effect).run(|| {
            let known = self.server.lock().take();
            let find = || self.cluster.find_master().map(|master| self.cluster.server(&master.address()));
            let server = known.map_or_else(find, Ok).map_err(Failure::before_sending)?;
            let outcome = self.cluster.ask(&server, call, request);
            if matches!(outcome, Ok(_) | Err(Failure::Final(_))) {
                *self.server.lock() = Some(server);
            }
            outcome
        })
    }
}
