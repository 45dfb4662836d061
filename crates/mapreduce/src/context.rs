//! Where a mapper or reducer writes.

use std::any::type_name;

use crate::output::{Chunks, Encoder, PartWriter};
use crate::shuffle::{Absorb, Batch};
use crate::writable::{Key, Ref, Writable};
use crate::{Counter, Error, JobConf, Result, Task};

/// Takes the records of a mapper, combiner or reducer, whose keys are `K` and whose values are `V`.
pub struct Context<'a, K: Key, V: Writable> {
    task: &'a mut Task,
    sink: Sink<'a, K, V>,
    batch: Batch,
    encoded_key: Vec<u8>,
    /// The records that have left the batch, and the serialised size of all that entered it.
    written: u64,
    written_bytes: usize,
    /// How many records a mapper has finished, and whether the first was the first of its file.
    pub(crate) read: u64,
    pub(crate) began_file: bool,
    /// Kept, so that the task fails even if its code drops the error.
    failure: Option<Error>,
}

/// Where records go, whatever their types.
pub(crate) enum Target<'a> {
    Shuffle(&'a mut dyn Absorb),
    Part(&'a mut PartWriter),
}

enum Sink<'a, K: Writable, V: Writable> {
    Shuffle(&'a mut dyn Absorb),
    Part(&'a mut dyn Encoder<K, V>, &'a mut Chunks),
}

impl<'a, K: Key, V: Writable> Context<'a, K, V> {
    /// Writes a record. It is copied at once, so it may borrow from the input or from a buffer that is reused.
    #[inline(always)]
    pub fn write(&mut self, key: Ref<K>, value: Ref<V>) -> Result<()> {
        let is_full = match &mut self.sink {
            Sink::Shuffle(_) => {
                let encoded = K::as_sorted_bytes(key).unwrap_or_else(|| {
                    self.encoded_key.clear();
                    K::encode(key, &mut self.encoded_key);
                    &self.encoded_key
                });
                let is_full = self.batch.push(encoded, V::pack_short(value), |values| V::pack(value, values));
                self.written_bytes += V::size(value) + K::size(key);
                is_full
            }
            Sink::Part(encoder, chunks) => {
                self.written += 1;
                match encoder.encode(key, value, &mut chunks.bytes) {
                    Ok(()) => chunks.is_full(),
                    Err(error) => return Err(self.fail(error)),
                }
            }
        };
        if is_full { self.hand_over() } else { Ok(()) }
    }

    /// Adds to one of the job's own counters.
    pub fn count(&mut self, group: &str, name: &str, amount: i64) -> Result<()> {
        self.task.count(group, name, amount)
    }

    /// The job's configuration.
    pub fn conf(&self) -> &JobConf {
        self.task.conf()
    }

    /// The task's number, input and output folder.
    pub fn task(&mut self) -> &mut Task {
        self.task
    }

    /// For recognising a header in a mapper: how many records came before this one in its file, if nothing was
    /// written for any of them. `None` past the first 256 KiB or so.
    pub fn records_before_data(&self) -> Option<u64> {
        (self.began_file && self.written == 0 && self.batch.len() == 0).then_some(self.read)
    }

    pub(crate) fn new<'t: 'a>(task: &'a mut Task, target: Target<'t>) -> Result<Self> {
        let sink = match target {
            Target::Shuffle(absorb) => Sink::Shuffle(absorb),
            Target::Part(part) => {
                let mismatch = || Error::new(format!("the output format does not take {}", type_name::<(K, V)>()));
                let (encoder, chunks) = part.typed().ok_or_else(mismatch)?;
                Sink::Part(encoder, chunks)
            }
        };
        let (batch, encoded_key) = (Batch::new(), Vec::new());
        Ok(Self {
            task,
            sink,
            batch,
            encoded_key,
            written: 0,
            written_bytes: 0,
            read: 0,
            began_file: false,
            failure: None,
        })
    }

    #[inline(never)]
    fn hand_over(&mut self) -> Result<()> {
        self.written += self.batch.len() as u64;
        let result = match (&self.failure, &mut self.sink) {
            (Some(failure), _) => Err(failure.clone()),
            (None, Sink::Shuffle(absorb)) => absorb.absorb(&self.batch),
            (None, Sink::Part(_, chunks)) => chunks.send_full(),
        };
        self.batch.clear();
        result.map_err(|error| self.fail(error))
    }

    #[cold]
    fn fail(&mut self, error: Error) -> Error {
        self.failure.get_or_insert(error).clone()
    }

    /// Why a write failed. That is no fault of the record at hand.
    pub(crate) fn failure(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Hands over the last records, and adds their number to `counter`.
    pub(crate) fn finish(&mut self, counter: Counter) -> Result<()> {
        if self.batch.len() > 0 {
            self.hand_over()?;
        }
        self.task.tally().add(counter, self.written);
        if counter == Counter::MapOutputRecords {
            self.task.tally().add(Counter::MapOutputBytes, self.written_bytes as u64);
        }
        self.failure()
    }
}
