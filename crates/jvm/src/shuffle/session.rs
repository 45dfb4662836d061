//! What the connections of one JVM share, and those of them that carry records.

use std::collections::HashMap;
use std::io::Read;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use howdah_conf::Configuration;
use howdah_fs::Path;
use howdah_mapreduce::external::Shuffle;
use howdah_mapreduce::{Error, Result};
use parking_lot::Mutex;

use super::job;
use super::wire::{Wire, malformed};

/// The version of this protocol, with which each connection's first message begins.
pub const VERSION: &str = "1";

/// How long a connection may take to give the secret.
const GREETING_TIME: Duration = Duration::from_secs(60);

/// The shuffles of a running job.
pub struct Shuffles {
    pub shared: Shuffle,
    pub new_for_task: Box<dyn Fn() -> Shuffle + Send + Sync>,
}

pub struct Session {
    pub conf: Configuration,
    /// By the jobs' ids.
    pub shuffles: Mutex<HashMap<String, Arc<Shuffles>>>,
    pub scratch: Path,
    secret: String,
}

impl Session {
    pub fn new(conf: Configuration, scratch: Path, secret: String) -> Self {
        Self { conf, secret, shuffles: Mutex::default(), scratch }
    }

    pub fn serve(&self, mut stream: TcpStream) {
        if self.knows_secret(&mut stream).unwrap_or(false)
            && let Ok(mut wire) = Wire::new(stream)
            && let Err(error) = self.answer(&mut wire)
        {
            // A JVM that has gone needs no reply.
            let _ = wire.reply(Err(error));
        }
    }

    /// Takes the same time however much of the secret is right.
    fn knows_secret(&self, stream: &mut TcpStream) -> Result<bool> {
        let mut given = vec![0; self.secret.len()];
        stream.set_read_timeout(Some(GREETING_TIME))?;
        stream.read_exact(&mut given)?;
        stream.set_read_timeout(None)?;
        Ok(given.iter().zip(self.secret.bytes()).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0)
    }

    /// An error takes the place of the reply that is due.
    fn answer(&self, wire: &mut Wire) -> Result<()> {
        let mut request = wire.message()?;
        if request.text()? != VERSION {
            return Err(malformed());
        }
        match request.text()?.as_str() {
            "job" => job::run(self, request, wire),
            "write" => fill(&self.find(&request.text()?)?.shared, request.value()?, wire),
            "read" => send(&self.find(&request.text()?)?.shared, request.value()?, wire),
            "group" => {
                let shuffle = (self.find(&request.text()?)?.new_for_task)();
                fill(&shuffle, 0, wire)?;
                (0..shuffle.partitions()).try_for_each(|partition| send(&shuffle, partition, wire))
            }
            _ => Err(malformed()),
        }
    }

    fn find(&self, job: &str) -> Result<Arc<Shuffles>> {
        self.shuffles.lock().get(job).cloned().ok_or_else(|| Error::new(format!("{job} has ended")))
    }
}

/// Receives records, and replies with the number that were spilled.
fn fill(shuffle: &Shuffle, task: u32, wire: &mut Wire) -> Result<()> {
    let mut writer = shuffle.writer(task)?;
    wire.receive_records(|batch| writer.write(batch))?;
    wire.reply(Ok(vec![writer.finish()?.to_string()]))
}

/// The empty frame comes after a failure too. The reply that follows it tells which it was.
fn send(shuffle: &Shuffle, partition: u32, wire: &mut Wire) -> Result<()> {
    shuffle.read(partition, |batch| wire.send_frame(batch)).and(wire.send_frame(&[]))?;
    wire.reply(Ok(Vec::new()))
}
