//! Hadoop Streaming's command line.

use howdah_mapreduce::fs::split_list;
use howdah_mapreduce::{Error, JobConf, Result};

use crate::settings::{self, Role};

/// The options, with an example.
pub const HELP: &str = "\
Usage: howdah streaming [GENERIC OPTIONS] -input PATH -output DIR [OPTIONS]
   or: mapred streaming ..., hadoop jar hadoop-streaming.jar ...

Options:
  -input PATH...       Files, folders or globs to read; - for standard input
  -output DIR          The folder to write, which must not exist
  -mapper COMMAND      Reads lines, and writes lines of KEY<TAB>VALUE. No shell runs the command
  -combiner COMMAND    Shrinks each map task's sorted output
  -reducer COMMAND     Reads the lines sorted by key. Also NONE for no reducers, or aggregate
  -numReduceTasks N    The number of reducers and of part files [default: 1]
  -file FILE...        Puts a file into each task's working folder
  -cmdenv NAME=VALUE   Sets a variable for the commands
  -partitioner CLASS   HashPartitioner or KeyFieldBasedPartitioner
  -inputformat CLASS   TextInputFormat, KeyValueTextInputFormat, NLineInputFormat, SequenceFileInputFormat,
                       SequenceFileAsTextInputFormat, or TableInputFormat for the table that -input names
  -outputformat CLASS  TextOutputFormat, SequenceFileOutputFormat, NullOutputFormat, or TableOutputFormat for the
                       table that -output names. A row is a line: ROW<TAB>FAMILY:QUALIFIER<TAB>VALUE...
  -lazyOutput          Leaves out part files with no records
  -io FORMAT           How records pass through the pipes: text, keyonlytext, typedbytes or rawbytes

Generic options, which must come first:
  -D KEY=VALUE         Sets a key, such as stream.num.map.output.key.fields=2
  -conf FILE           Reads settings from a Hadoop configuration file
  -files A,B#NAME      Like -file, with another name if given
  -archives A.tgz#DIR  Unpacks archives in each task's working folder

Example:
  howdah streaming -files mapper.py,reducer.py -input books -output counts -mapper mapper.py -reducer reducer.py";

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    One,
    /// Values up to the next option. The option may also be repeated.
    Many,
}

const OPTIONS: [(&str, Takes); 18] = [
    ("-input", Takes::Many),
    ("-output", Takes::One),
    ("-mapper", Takes::One),
    ("-combiner", Takes::One),
    ("-reducer", Takes::One),
    ("-numReduceTasks", Takes::One),
    ("-file", Takes::Many),
    ("-cmdenv", Takes::Many),
    ("-partitioner", Takes::One),
    ("-inputformat", Takes::One),
    ("-outputformat", Takes::One),
    ("-lazyOutput", Takes::Nothing),
    ("-io", Takes::One),
    ("-verbose", Takes::Nothing),
    ("-jobconf", Takes::Many),
    ("-cacheFile", Takes::Many),
    ("-cacheArchive", Takes::Many),
    ("-dfs", Takes::One),
];

const UNSUPPORTED: [&str; 5] = ["-inputreader", "-mapdebug", "-reducedebug", "-background", "-additionalconfspec"];
const GENERIC: [&str; 6] = ["-conf", "-fs", "-jt", "-files", "-archives", "-libjars"];

/// Puts the options into the job's configuration.
pub fn apply(args: &[String], conf: &mut JobConf) -> Result<()> {
    let (mut rest, mut seen) = (args, Vec::new());
    while let Some(option) = rest.split_off_first() {
        let takes = OPTIONS.iter().find(|(name, _)| name == option).ok_or_else(|| unknown(option, &seen))?.1;
        let available = rest.iter().take_while(|arg| !arg.starts_with('-') || *arg == "-").count();
        let count = match takes {
            Takes::Nothing => 0,
            _ if available == 0 => return Err(misuse(format!("{option} needs a value"))),
            Takes::One => 1,
            Takes::Many => available,
        };
        // As in Hadoop, the first of an option that is given twice counts.
        if takes == Takes::Many || !seen.contains(&option) {
            for value in rest[..count].iter().map(String::as_str).chain((count == 0).then_some("true")) {
                set(option, value, conf)?;
            }
        }
        seen.push(option);
        rest = &rest[count..];
    }
    match ["-input", "-output"].into_iter().find(|required| !seen.iter().any(|option| option == required)) {
        Some(missing) => Err(misuse(format!("{missing} is required"))),
        None => Ok(()),
    }
}

fn set(option: &str, value: &str, conf: &mut JobConf) -> Result<()> {
    let pair = || {
        value
            .split_once('=')
            .filter(|(name, _)| !name.is_empty())
            .ok_or_else(|| misuse(format!("{option} takes NAME=VALUE")))
    };
    match option {
        "-input" => split_list(value).into_iter().for_each(|pattern| _ = conf.add_input(pattern)),
        "-output" => _ = conf.set_output(value),
        "-mapper" => conf.set_literal(Role::Mapper.command_key(), value),
        "-combiner" => conf.set_literal(Role::Combiner.command_key(), value),
        "-reducer" => conf.set_literal(Role::Reducer.command_key(), value),
        "-numReduceTasks" => {
            conf.set_reducers(value.parse().map_err(|_| misuse(format!("{option} takes a number, not `{value}`")))?);
        }
        "-file" => conf.ship_files(value)?,
        "-cmdenv" => conf.set_literal(&format!("{}{}", settings::VARIABLE_PREFIX, pair()?.0), pair()?.1),
        "-partitioner" => conf.set(settings::PARTITIONER, value),
        "-inputformat" => conf.set(settings::INPUT_FORMAT, value),
        "-outputformat" => conf.set(settings::OUTPUT_FORMAT, value),
        "-lazyOutput" => conf.set(settings::LAZY_OUTPUT, true),
        "-io" => settings::PROTOCOL_KEYS.as_flattened().iter().for_each(|key| conf.set(key, value)),
        "-jobconf" => conf.set(pair()?.0, pair()?.1),
        "-cacheFile" => append(conf, "mapreduce.job.cache.files", value)?,
        "-cacheArchive" => append(conf, "mapreduce.job.cache.archives", value)?,
        "-dfs" => conf.set("fs.defaultFS", value),
        _ => {}
    }
    Ok(())
}

fn append(conf: &mut JobConf, key: &str, item: &str) -> Result<()> {
    let items = [conf.get_list(key)?, vec![item.into()]].concat();
    conf.set_literal(key, items.join(","));
    Ok(())
}

fn unknown(arg: &str, seen: &[&String]) -> Error {
    // What follows the name may be a secret.
    let name = arg.split('=').next().unwrap_or(arg);
    let near = OPTIONS
        .iter()
        .map(|(known, _)| known)
        .find(|known| known[1..].eq_ignore_ascii_case(arg.trim_start_matches('-')));
    misuse(match (seen.last(), near) {
        (Some(_), _) if arg.starts_with("-D") || GENERIC.contains(&arg) => {
            format!("{name} is a generic option, and must come before {}", seen[0])
        }
        _ if UNSUPPORTED.contains(&arg) => format!("{arg} is not supported"),
        (Some(last), _) if !arg.starts_with('-') => {
            format!("`{name}` is one word too many after {last}; put a command with arguments in quotes")
        }
        (_, Some(known)) => format!("there is no option {name}; did you mean {known}?"),
        _ => format!("there is no option {name}"),
    })
}

fn misuse(problem: String) -> Error {
    Error::usage(format!("{problem}\nTry -help for more information"))
}
