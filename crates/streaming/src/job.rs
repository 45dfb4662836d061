//! Putting a streaming job together.

use std::sync::Arc;

use howdah_load::table::TableInputFormat;
use howdah_mapreduce::input::{InputFormat, KeyOf, SequenceFileAsBinaryInputFormat, ValueOf};
use howdah_mapreduce::job::Mapped;
use howdah_mapreduce::prelude::{
    Context, Error, Job, JobConf, KeyValueTextInputFormat, NLineInputFormat, Result, Text, TextInputFormat,
};

use crate::carrier::Carrier;
use crate::kind::Kind;
use crate::output::Output;
use crate::pipe::Program;
use crate::settings::{self, Input, Role, Worker};
use crate::tasks::{Datum, StreamMapper, StreamReducer};
use crate::{aggregate, tables};

/// Builds the job from the configuration that [`drive`](crate::drive) has made.
pub fn job(conf: &JobConf) -> Result<Job> {
    let (kinds, has_reducers) = (settings::map_output(conf)?, conf.reducers()? > 0);
    let plain = Arc::new(Carrier::Plain);
    let carrier = if has_reducers { Arc::new(Carrier::of(conf, &kinds[0])?) } else { plain.clone() };
    let program = |role: Role, onward: &Arc<Carrier>| match role.worker(conf)? {
        Worker::Command(command) => Program::new(conf, role, command, onward.clone()).map(Some),
        _ => Ok(None),
    };

    let (input, mapper) = (Input::of(conf)?, program(Role::Mapper, &carrier)?);
    let mapped = match input {
        Input::Text => mapped(TextInputFormat, input, mapper, &carrier),
        Input::KeyValue => mapped(KeyValueTextInputFormat, input, mapper, &carrier),
        Input::NLine => mapped(NLineInputFormat, input, mapper, &carrier),
        Input::Table => mapped(tables::Lines(TableInputFormat::configured(conf)?), input, mapper, &carrier),
        Input::SequenceFile | Input::SequenceFileAsText => {
            mapped(SequenceFileAsBinaryInputFormat, input, mapper, &carrier)
        }
    };
    if !has_reducers {
        return Ok(mapped.output(Output(kinds)).isolate_tasks());
    }

    let mut mapped = carrier.partition(mapped, conf, kinds[0].clone())?;
    let reduced_kinds = Role::Reducer.protocols(conf)?[1].kinds();
    if let Some(combiner) = program(Role::Combiner, &carrier)? {
        if reduced_kinds != kinds {
            return Err(Error::refused(
                "a combiner must write what the mapper does; make stream.reduce.output as stream.map.output",
            ));
        }
        let carrier = carrier.clone();
        mapped = mapped.combiner(move || StreamReducer::new(Role::Combiner, &combiner, &carrier));
    }
    let job = if let Some(reducer) = program(Role::Reducer, &plain)? {
        mapped.reducer(move || StreamReducer::new(Role::Reducer, &reducer, &carrier)).output(Output(reduced_kinds))
    } else if Role::Reducer.worker(conf)? == Worker::Aggregate {
        if !matches!(*carrier, Carrier::Plain) || kinds != [Kind::Text, Kind::Text] {
            return Err(Error::refused("-reducer aggregate needs a -mapper that writes text, and takes no comparator"));
        }
        let max_unique = conf.get_int("aggregate.max.num.unique.values", u64::MAX)?;
        let reduced = mapped.reduce(move |key, values, out: &mut Context<Text, Text>| {
            aggregate::reduce(key, max_unique, values, |key, value| out.write(key, value))
        });
        reduced.output(Output(kinds))
    } else {
        let reduced = mapped.reduce(move |key, mut values, out: &mut Context<Text, Text>| {
            while let Some(value) = values.next_ref() {
                let (key, value) = carrier.unpack(key, value);
                out.write(key, value)?;
            }
            Ok(())
        });
        reduced.output(Output(kinds))
    };
    Ok(job.isolate_tasks())
}

fn mapped<F: InputFormat>(
    format: F,
    input: Input,
    program: Option<Arc<Program>>,
    carrier: &Arc<Carrier>,
) -> Mapped<Text, Text>
where
    KeyOf<F>: Datum,
    ValueOf<F>: Datum,
{
    let carrier = carrier.clone();
    Job::input(format).mapper(move || StreamMapper::new(input, program.clone(), &carrier))
}
