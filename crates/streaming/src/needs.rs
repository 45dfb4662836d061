//! What a command line needs beyond this crate, for a caller who must know before it starts a driver.

use howdah_mapreduce::conf::{Configuration, GenericOptions};
use howdah_mapreduce::output::output_codec;
use howdah_mapreduce::{Driver, JobConf, Program};

use crate::output::Format;
use crate::settings::{self, Input, Role};
use crate::{NAME, carrier, options};

/// Whether the job names a Java class that has no counterpart here, so that only Hadoop's own streaming can run it.
/// `args` begin with the generic options. It is false if they are wrong.
pub fn needs_java(args: &[String]) -> bool {
    let has_jars = args.iter().any(|arg| arg.trim_start_matches('-').starts_with("libjars"));
    let is_users_class = |command: &str| {
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
        let class = command.rsplit_once('.').map_or("", |(_, class)| class);
        has_jars && command.split('.').all(is_name) && class.starts_with(char::is_uppercase) && class.len() > 1
    };
    let names_class = |conf: JobConf| {
        let is_full_name = |key| conf.get_raw(key).is_some_and(|class| class.contains('.'));
        let choices = [
            (settings::INPUT_FORMAT, Input::of(&conf).is_ok()),
            (settings::OUTPUT_FORMAT, Format::of(&conf).is_ok()),
            (settings::PARTITIONER, carrier::partitions_by_fields(&conf).is_ok()),
            (carrier::COMPARATOR, carrier::compares_fields(&conf).is_ok()),
            ("mapreduce.output.fileoutputformat.compress.codec", output_codec(&conf).is_ok()),
        ];
        let is_class =
            |role: Role| role.worker(&conf).is_err() || conf.get_raw(role.command_key()).is_some_and(is_users_class);
        choices.into_iter().any(|(key, is_known)| !is_known && is_full_name(key))
            || [Role::Mapper, Role::Combiner, Role::Reducer].into_iter().any(is_class)
    };
    args.iter().any(|arg| arg == "-inputreader") || parse(args).is_some_and(names_class)
}

/// Whether the job reads or writes a table, and so should see HBase's configuration files.
pub fn needs_tables(args: &[String]) -> bool {
    parse(args).is_some_and(|conf| {
        matches!(Input::of(&conf), Ok(Input::Table)) || matches!(Format::of(&conf), Ok(Format::Table))
    })
}

fn parse(args: &[String]) -> Option<JobConf> {
    let mut conf = Configuration::default();
    let args: Vec<_> = args.iter().filter(|arg| *arg != "--json").cloned().collect();
    let args = GenericOptions::parse(&mut conf, &args).ok()?;
    let mut conf = Driver::new(&Program::new(), conf).ok()?.job(NAME);
    options::apply(&args, &mut conf).ok().map(|()| conf)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_classes_with_no_counterpart_need_java() {
        let needs = |options: &str| {
            let args: Vec<_> = format!("-input a -output b {options}").split(' ').map(String::from).collect();
            (needs_java(&args), needs_tables(&args))
        };
        assert_eq!(needs("-mapper Mapper.R -reducer org.apache.hadoop.mapred.lib.IdentityReducer"), (false, false));
        assert_eq!(needs("-inputformat TextInputFromat"), (false, false));
        assert_eq!(needs("-mapper org.apache.hadoop.mapred.lib.InverseMapper"), (true, false));
        assert_eq!(needs("-partitioner com.example.ByYear"), (true, false));
        assert_eq!(needs("-inputformat org.apache.hadoop.hbase.mapred.TableInputFormat"), (false, true));
    }
}
