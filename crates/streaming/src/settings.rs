//! What a streaming job's configuration means.

use std::fmt;

use howdah_mapreduce::fs::sequence::SplitReader;
use howdah_mapreduce::input::{SequenceFileAsBinaryInputFormat, Split};
use howdah_mapreduce::{Error, JobConf, Result};

use crate::kind::{Kind, Kinds};
use crate::protocol::Protocol;
use crate::{diagnosis, tables};

/// Before the name of each variable from `-cmdenv`.
pub const VARIABLE_PREFIX: &str = "howdah.streaming.variable.";
pub const PARTITIONER: &str = "mapred.partitioner.class";
pub const INPUT_FORMAT: &str = "mapred.input.format.class";
pub const OUTPUT_FORMAT: &str = "mapred.output.format.class";
pub const LAZY_OUTPUT: &str = "howdah.streaming.lazy.output";

/// For the input and the output of mappers, and then of reducers and combiners.
pub const PROTOCOL_KEYS: [[&str; 2]; 2] =
    [["stream.map.input", "stream.map.output"], ["stream.reduce.input", "stream.reduce.output"]];

const MAP_OUTPUT_CLASSES: [&str; 2] = ["mapreduce.map.output.key.class", "mapreduce.map.output.value.class"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Mapper,
    Combiner,
    Reducer,
}

/// What does a role's work.
#[derive(PartialEq)]
pub enum Worker {
    Command(String),
    Identity,
    Aggregate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Text,
    KeyValue,
    NLine,
    SequenceFile,
    SequenceFileAsText,
    Table,
}

impl Role {
    pub fn command_key(self) -> &'static str {
        match self {
            Self::Mapper => "howdah.streaming.mapper",
            Self::Combiner => "howdah.streaming.combiner",
            Self::Reducer => "howdah.streaming.reducer",
        }
    }

    /// As in the names of the keys `stream.map.*` and `stream.reduce.*`.
    pub fn side(self) -> &'static str {
        if self == Self::Mapper { "map" } else { "reduce" }
    }

    pub fn worker(self, conf: &JobConf) -> Result<Worker> {
        let Some(command) = conf.get(self.command_key())? else { return Ok(Worker::Identity) };
        Ok(match (self, hadoop_class(&command)) {
            (Self::Reducer, None) if command == "NONE" => Worker::Identity,
            (Self::Reducer, None) if command == "aggregate" => Worker::Aggregate,
            (Self::Mapper, Some("IdentityMapper")) | (Self::Combiner | Self::Reducer, Some("IdentityReducer")) => {
                Worker::Identity
            }
            (_, Some(_)) => {
                return Err(Error::refused(format!("-{self} {command} is a Java class, which is not supported")));
            }
            (_, None) => Worker::Command(command),
        })
    }

    /// For its input and its output.
    pub fn protocols(self, conf: &JobConf) -> Result<[Protocol; 2]> {
        let [input, output] = PROTOCOL_KEYS[usize::from(self != Self::Mapper)];
        Ok([Protocol::of(conf, input)?, Protocol::of(conf, output)?])
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Mapper => "mapper",
            Self::Combiner => "combiner",
            Self::Reducer => "reducer",
        })
    }
}

/// The last part of the name of one of Hadoop's classes.
fn hadoop_class(name: &str) -> Option<&str> {
    name.strip_prefix("org.apache.hadoop.")?.rsplit('.').next()
}

/// Which of `choices` the class under `key` is, by its full or its last name. The first is the default.
pub fn choose<T: Copy>(conf: &JobConf, key: &str, choices: &[(&str, T)]) -> Result<T> {
    let Some(class) = conf.get(key)? else { return Ok(choices[0].1) };
    let name = hadoop_class(class.trim()).unwrap_or(class.trim());
    choices.iter().find(|(known, _)| *known == name).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(known, _)| known).collect();
        Error::usage(format!("{class} ({key}) is not supported; use one of {}", names.join(", ")))
    })
}

impl Input {
    pub fn of(conf: &JobConf) -> Result<Self> {
        let choices = [
            ("TextInputFormat", Self::Text),
            ("KeyValueTextInputFormat", Self::KeyValue),
            ("NLineInputFormat", Self::NLine),
            ("SequenceFileInputFormat", Self::SequenceFile),
            ("SequenceFileAsTextInputFormat", Self::SequenceFileAsText),
            ("TableInputFormat", Self::Table),
        ];
        choose(conf, INPUT_FORMAT, &choices)
    }

    /// The kinds of a split's keys and values.
    pub fn kinds(self, split: Option<&Split>) -> Result<Kinds> {
        Ok(match (self, split) {
            (Self::Text | Self::NLine, _) => [Kind::long(), Kind::Text],
            (Self::SequenceFile, Some(split)) => {
                let read = || -> Result<Kinds> {
                    let reader = SplitReader::open(split.origin.file()?.open()?, 0, 0, 0)?;
                    Ok([Kind::of_class(&reader.header().key_class)?, Kind::of_class(&reader.header().value_class)?])
                };
                read().map_err(|error| error.at(&split.origin))?
            }
            _ => [Kind::Text, Kind::Text],
        })
    }
}

/// The kinds of what the mappers write.
pub fn map_output(conf: &JobConf) -> Result<Kinds> {
    let class = |key| Kind::of_class(&conf.require(key)?);
    Ok([class(MAP_OUTPUT_CLASSES[0])?, class(MAP_OUTPUT_CLASSES[1])?])
}

/// Adds what follows from the options, as Hadoop's client does, and refuses a job that cannot be what was meant.
pub fn complete(conf: &mut JobConf) -> Result<()> {
    let refusal = Error::refused;
    conf.set("mapred.mapper.new-api", false);
    if conf.get(Role::Reducer.command_key())?.as_deref() == Some("NONE") {
        conf.set_reducers(0);
    }
    if matches!(Input::of(conf), Ok(Input::Table)) {
        tables::name_input(conf)?;
    } else {
        let inputs = conf.inputs().iter().map(|input| Ok(conf.files().resolve(input)?.uri()));
        let inputs = inputs.collect::<Result<Vec<_>>>().map_err(refusal)?;
        conf.set_literal("mapreduce.input.fileinputformat.inputdir", inputs.join(","));
    }

    let kinds = if let Worker::Command(_) = Role::Mapper.worker(conf)? {
        Role::Mapper.protocols(conf)?[1].kinds()
    } else {
        let input = Input::of(conf)?;
        let splits =
            if input == Input::SequenceFile { conf.splits(&SequenceFileAsBinaryInputFormat) } else { Ok(Vec::new()) };
        let kinds = splits.and_then(|splits| input.kinds(splits.first())).map_err(refusal)?;
        check_without_mapper(conf, &kinds)?;
        kinds
    };
    MAP_OUTPUT_CLASSES.into_iter().zip(kinds).for_each(|(key, kind)| conf.set(key, kind.class()));
    Ok(())
}

/// Without a mapper, the records are lines with their offsets as keys. That is rarely what a user of scripts wants.
fn check_without_mapper(conf: &JobConf, [key, _]: &Kinds) -> Result<()> {
    let scripts: Vec<_> =
        conf.shipped_files()?.into_iter().map(|file| file.alias).filter(|name| diagnosis::is_script(name)).collect();
    let mapper = scripts.iter().find(|name| name.contains("map")).or(scripts.first());
    let way_out = match mapper {
        Some(script) => format!("-file only ships a script: add `-mapper {script}`"),
        None => "add `-mapper cat` to pass the lines on".into(),
    };
    let is_command = |role: Role| Ok::<_, Error>(matches!(role.worker(conf)?, Worker::Command(_)));
    let has_reducer = conf.reducers()? > 0 && is_command(Role::Reducer)?;
    let expected = conf.get_or(MAP_OUTPUT_CLASSES[0], Role::Reducer.protocols(conf)?[1].kinds()[0].class())?;
    if has_reducer && *key == Kind::long() && expected.trim() != key.class() {
        return Err(Error::new(format!(
            "there is no -mapper, so the reducer's keys would be the lines' offsets (Hadoop says: Type mismatch in key \
             from map); {way_out}"
        )));
    }
    if mapper.is_some() && !conf.is_set(Role::Mapper.command_key()) && !conf.is_set(Role::Reducer.command_key()) {
        return Err(Error::new(format!(
            "scripts are shipped, but there is no -mapper or -reducer to run them; {way_out}"
        )));
    }
    Ok(())
}
