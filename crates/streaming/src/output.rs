//! A streaming job's part files.

use howdah_mapreduce::output::{Encoder, Layout, OutputFormat, SequenceFileOutputFormat, TextOutputFormat};
use howdah_mapreduce::{Error, JobConf, Result, Text};

use crate::kind::{Kind, Kinds};
use crate::settings::{self, choose};
use crate::tables;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    SequenceFile,
    Null,
    Table,
}

impl Format {
    pub fn of(conf: &JobConf) -> Result<Self> {
        let choices = [
            ("TextOutputFormat", Self::Text),
            ("SequenceFileOutputFormat", Self::SequenceFile),
            ("NullOutputFormat", Self::Null),
            ("TableOutputFormat", Self::Table),
        ];
        choose(conf, settings::OUTPUT_FORMAT, &choices)
    }
}

/// Writes records of these kinds in the format that the job names.
pub struct Output(pub Kinds);

impl OutputFormat<Text, Text> for Output {
    fn layout(&self, conf: &JobConf) -> Result<Layout<Text, Text>> {
        let (format, kinds) = (Format::of(conf)?, self.0.clone());
        let mut layout = match format {
            Format::SequenceFile => {
                let serialise = move |key: &[u8], value: &[u8], out: &mut Vec<u8>| {
                    kinds[0].serialise(key, out);
                    let key_len = out.len();
                    kinds[1].serialise(value, out);
                    key_len
                };
                SequenceFileOutputFormat::layout_of::<Text, Text>(
                    conf,
                    [self.0[0].class(), self.0[1].class()],
                    serialise,
                )?
            }
            Format::Table if kinds == [Kind::Text, Kind::Text] => tables::layout(conf)?,
            Format::Table => return Err(Error::refused("TableOutputFormat takes lines of text, and no other -io")),
            Format::Text if kinds == [Kind::Text, Kind::Text] => TextOutputFormat.layout(conf)?,
            Format::Text | Format::Null => {
                let Layout { framing, .. }: Layout<Text, Text> = TextOutputFormat.layout(conf)?;
                let kinds = kinds.map(|kind| Some(kind).filter(|kind| format == Format::Text && *kind != Kind::null()));
                Layout { framing, ..Layout::plain(Printed { kinds, separator: TextOutputFormat::separator(conf)? }) }
            }
        };
        layout.framing.is_lazy =
            format == Format::Null || format != Format::Table && conf.get_bool(settings::LAZY_OUTPUT, false)?;
        Ok(layout)
    }
}

/// Lines of keys and values that have to be turned into text. One without a kind is left out.
#[derive(Clone)]
struct Printed {
    kinds: [Option<Kind>; 2],
    separator: Vec<u8>,
}

impl Encoder<Text, Text> for Printed {
    fn encode(&mut self, key: &[u8], value: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let shown = self.kinds.iter().zip([key, value]).filter_map(|(kind, carried)| Some((kind.as_ref()?, carried)));
        for (n, (kind, carried)) in shown.enumerate() {
            out.extend_from_slice(if n == 0 { &[] } else { &self.separator });
            kind.print(carried, out)?;
        }
        out.extend(self.kinds.iter().any(Option::is_some).then_some(b'\n'));
        Ok(())
    }
}
