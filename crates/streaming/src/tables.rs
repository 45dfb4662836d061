//! Tables as a streaming job's input and output, with a [line](howdah_load::table::text) for each row.
//!
//! The formats have the names and keys of HBase's. Its own lines are of no use to a program: the input format prints no
//! values, and the output format takes no text.

use howdah_load::bulk::{Load, Mode};
use howdah_load::table::{self, Row, RowParser, TableInputFormat, TableOutputFormat, scan, text};
use howdah_mapreduce::input::{InputFormat, Inputs, Parser, Piece, PieceReader, Split};
use howdah_mapreduce::output::{Encoder, Layout, OutputFormat};
use howdah_mapreduce::program::Report;
use howdah_mapreduce::{Driver, Error, JobConf, Result, Text};

const OUTPUT_TABLE: &str = "hbase.mapred.outputtable";
const OUTPUT_COLUMNS: &str = "howdah.table.output.columns";
const OUTPUT_MODE: &str = "howdah.table.output.mode";

/// Turns `-input` and the keys of HBase's older API into those that [`Lines`] reads.
pub fn name_input(conf: &mut JobConf) -> Result<()> {
    let [name] = conf.inputs() else { return Err(Error::usage("with TableInputFormat, -input names one table")) };
    let name = name.clone();
    if !conf.is_set(scan::TABLE) {
        conf.set_literal(scan::TABLE, name);
    }
    if let Some(columns) = conf.get("hbase.mapred.tablecolumns")? {
        conf.set_literal(scan::COLUMNS, columns);
    }
    Ok(())
}

/// Runs a job whose output is the table that `-output` names.
pub fn run(driver: &Driver, conf: &JobConf) -> Result<Report> {
    let load = || -> Result<_> {
        let name = conf.get_or(OUTPUT_TABLE, &conf.require("mapreduce.output.fileoutputformat.outputdir")?)?;
        let mode = match conf.get_or(OUTPUT_MODE, "add")?.trim() {
            "add" => Mode::Add,
            "create" => Mode::AddOrCreate,
            "replace" => Mode::Replace,
            _ => return Err(conf.invalid(OUTPUT_MODE, "add, create or replace").into()),
        };
        Ok(Load { mode, ..Load::new(name.trim().parse()?) })
    };
    table::run(driver, conf, &load().map_err(Error::refused)?)
}

/// A table's rows, with each key and the rest of its line as text.
pub struct Lines(pub TableInputFormat);

pub struct LineParser;

impl InputFormat for Lines {
    type Parser = LineParser;

    fn splits(&self, inputs: &Inputs) -> Result<Vec<Split>> {
        self.0.splits(inputs)
    }

    fn open(&self, split: &Split, conf: &JobConf) -> Result<(Box<dyn PieceReader>, LineParser)> {
        Ok((self.0.open(split, conf)?.0, LineParser))
    }
}

impl Parser for LineParser {
    type Key = Text;
    type Value = Text;

    fn parse(&self, piece: &Piece, mut each: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        let mut line = Vec::new();
        RowParser.parse(piece, |key, row| {
            line.clear();
            text::escape(key, &mut line);
            let key_len = line.len();
            text::print(row, &mut line);
            each(&line[..key_len], &line[key_len..])
        })
    }

    fn noun(&self) -> &'static str {
        RowParser.noun()
    }
}

/// The layout that takes each line as the puts of a row.
pub fn layout(conf: &JobConf) -> Result<Layout<Text, Text>> {
    let columns = conf.get_list(OUTPUT_COLUMNS)?;
    if !columns.iter().all(|column| column.contains(':')) {
        return Err(conf.invalid(OUTPUT_COLUMNS, "FAMILY:QUALIFIER,...").into());
    }
    let Layout { framing, encoder }: Layout<(), Row> = TableOutputFormat.layout(conf)?;
    let puts = move |rows| Box::new(Puts { columns: columns.clone(), row: Row::default(), rows });
    Ok(Layout { framing, encoder: Box::new(move |folder| puts(encoder(folder))) })
}

struct Puts {
    columns: Vec<String>,
    row: Row,
    rows: Box<dyn Encoder<(), Row>>,
}

impl Encoder<Text, Text> for Puts {
    fn encode(&mut self, key: &[u8], rest: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let put = text::parse(key, rest, &self.columns, &mut self.row)
            .and_then(|()| self.rows.encode((), self.row.view(), out));
        put.map_err(|error| Error::in_task(error).showing("line", &[key, rest].join(&b'\t')))
    }

    fn finish(&mut self, out: &mut Vec<u8>) -> Result<()> {
        self.rows.finish(out)
    }
}
