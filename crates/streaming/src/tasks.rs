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
    /// What the split holds.
    kinds: Kinds,
    /// Room for a key and a value, if the input format passes them on as text.
    texts: Option<[Vec<u8>; 2]>,
    pipe: Option<Pipe>,
    packer: Packer,
    /// Whether the next record is the first of lines that the program gets as they stand in their file.
    notes_offset: bool,
    types: PhantomData<(K, V)>,
}

impl<K, V> StreamMapper<K, V> {
    pub fn new(input: Input, program: Option<Arc<Program>>, carrier: &Arc<Carrier>) -> Self {
        let (kinds, packer) = ([Kind::Text, Kind::Text], Packer::new(carrier));
        let texts = (input == Input::SequenceFileAsText).then(Default::default);
        Self { input, program, kinds, texts, pipe: None, packer, notes_offset: false, types: PhantomData }
    }
}

impl<K: Datum, V: Datum> Mapper for StreamMapper<K, V> {
    type KeyIn = K;
    type ValueIn = V;
    type KeyOut = Text;
    type ValueOut = Text;

    fn setup(&mut self, out: &mut Context<Text, Text>) -> Result<()> {
        let kinds = self.input.kinds(out.task().split())?;
        self.kinds = if self.texts.is_some() { Input::SequenceFile.kinds(out.task().split())? } else { kinds.clone() };
        if let Some(program) = &self.program {
            let feeder = Feeder::new(out.conf(), Role::Mapper, kinds, self.input == Input::Text)?;
            self.notes_offset =
                self.input == Input::Text && feeder.omits_key && !out.conf().is_set("textinputformat.record.delimiter");
            self.pipe = Some(Pipe::start(program, feeder, out.task())?);
        } else if kinds != settings::map_output(out.conf())? {
            return Err(Error::new("its classes are not those of the job's first file; add a -mapper"));
        }
        Ok(())
    }

    #[inline(always)]
    fn map(&mut self, key: Ref<K>, value: Ref<V>, out: &mut Context<Text, Text>) -> Result<()> {
        let Self { kinds, texts, pipe, packer, notes_offset, .. } = self;
        K::carried(key, &kinds[0], |key| {
            V::carried(value, &kinds[1], |value| {
                let [key, value] =
                    texts.as_mut().map_or(Ok([key, value]), |texts| print(kinds, [key, value], texts))?;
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

fn print<'a>(kinds: &Kinds, record: [&[u8]; 2], texts: &'a mut [Vec<u8>; 2]) -> Result<[&'a [u8]; 2]> {
    for ((kind, carried), text) in kinds.iter().zip(record).zip(&mut *texts) {
        text.clear();
        kind.print(carried, text)?;
    }
    Ok([&texts[0], &texts[1]])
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
