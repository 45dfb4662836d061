//! The mapper and the reducer of a streaming job.

use std::marker::PhantomData;
use std::sync::Arc;

use howdah_mapreduce::writable::{Ref, Writable};
use howdah_mapreduce::{Bytes, Context, Error, Mapper, Reducer, Result, Text, Values};

use crate::carrier::{Carrier, Packer};
use crate::kind::{Kind, Kinds};
use crate::pipe::{Pipe, Program};
use crate::protocol::Feeder;
use crate::settings::{self, Input, Role};

/// A type that an input format gives.
pub trait Datum: Writable {
    /// Calls `take` with the bytes that carry the value.
    fn carried(value: Ref<Self>, kind: &Kind, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()>;
}

impl Datum for i64 {
    #[inline(always)]
    fn carried(offset: i64, _: &Kind, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        take(&offset.to_be_bytes())
    }
}

impl Datum for Text {
    #[inline(always)]
    fn carried(text: &[u8], _: &Kind, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        take(text)
    }
}

impl Datum for Bytes {
    fn carried(serialised: &[u8], kind: &Kind, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        take(kind.deserialise(serialised)?)
    }
}

/// Passes a split through a program, or on as it is.
pub struct StreamMapper<K, V> {
    input: Input,
    program: Option<Arc<Program>>,
    kinds: Kinds,
    pipe: Option<Pipe>,
    packer: Packer,
    /// Whether the next record is the first of lines that the program gets as they stand in their file.
    notes_offset: bool,
    types: PhantomData<(K, V)>,
}

impl<K, V> StreamMapper<K, V> {
    pub fn new(input: Input, program: Option<Arc<Program>>, carrier: &Arc<Carrier>) -> Self {
        let (kinds, packer) = ([Kind::Text, Kind::Text], Packer::new(carrier));
        Self { input, program, kinds, pipe: None, packer, notes_offset: false, types: PhantomData }
    }
}

impl<K: Datum, V: Datum> Mapper for StreamMapper<K, V> {
    type KeyIn = K;
    type ValueIn = V;
    type KeyOut = Text;
    type ValueOut = Text;

    fn setup(&mut self, out: &mut Context<Text, Text>) -> Result<()> {
        self.kinds = self.input.kinds(out.task().split())?;
        if let Some(program) = &self.program {
            let feeder = Feeder::new(out.conf(), Role::Mapper, self.kinds.clone(), self.input == Input::Text)?;
            self.notes_offset =
                self.input == Input::Text && feeder.omits_key && !out.conf().is_set("textinputformat.record.delimiter");
            self.pipe = Some(Pipe::start(program, feeder, out.task())?);
        } else if self.kinds != settings::map_output(out.conf())? {
            return Err(Error::new("its classes are not those of the job's first file; add a -mapper"));
        }
        Ok(())
    }

    #[inline(always)]
    fn map(&mut self, key: Ref<K>, value: Ref<V>, out: &mut Context<Text, Text>) -> Result<()> {
        let Self { kinds, pipe, packer, notes_offset, .. } = self;
        K::carried(key, &kinds[0], |key| {
            V::carried(value, &kinds[1], |value| {
                let Some(pipe) = pipe else { return packer.write(key, value, out) };
                if std::mem::take(notes_offset) {
                    pipe.first_offset = key.try_into().ok().map(u64::from_be_bytes);
                }
                pipe.write(key, value, out)
            })
        })
    }

    fn cleanup(&mut self, out: &mut Context<Text, Text>) -> Result<()> {
        self.pipe.take().map_or(Ok(()), |pipe| pipe.finish(out))
    }
}

/// Passes sorted records through a program, as reducer or combiner.
pub struct StreamReducer {
    role: Role,
    program: Arc<Program>,
    /// How the records come.
    carrier: Arc<Carrier>,
    pipe: Option<Pipe>,
}

impl StreamReducer {
    pub fn new(role: Role, program: &Arc<Program>, carrier: &Arc<Carrier>) -> Self {
        Self { role, program: program.clone(), carrier: carrier.clone(), pipe: None }
    }
}

impl Reducer for StreamReducer {
    type KeyIn = Text;
    type ValueIn = Text;
    type KeyOut = Text;
    type ValueOut = Text;

    fn setup(&mut self, out: &mut Context<Text, Text>) -> Result<()> {
        let feeder = Feeder::new(out.conf(), self.role, settings::map_output(out.conf())?, false)?;
        self.pipe = Some(Pipe::start(&self.program, feeder, out.task())?);
        Ok(())
    }

    #[inline(always)]
    fn reduce(&mut self, key: &[u8], mut values: Values<Text, Text>, out: &mut Context<Text, Text>) -> Result<()> {
        while let Some((pipe, value)) = self.pipe.as_mut().zip(values.next_ref()) {
            let (key, value) = self.carrier.unpack(key, value);
            pipe.write(key, value, out)?;
        }
        Ok(())
    }

    fn cleanup(&mut self, out: &mut Context<Text, Text>) -> Result<()> {
        self.pipe.take().map_or(Ok(()), |pipe| pipe.finish(out))
    }
}
