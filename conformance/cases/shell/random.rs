//! Seeded writes and reads over a few rows, columns and timestamps, so that they collide often.
//!
//! HBase's answer can depend on when it flushed, if a column has more versions than its family keeps. So an even seed
//! keeps every version and flushes at any time, and an odd one keeps few and flushes once, before it reads.

use fastrand::Rng;

const ROWS: &[&str] = &["'a'", "'a1'", "'a2'", "'b'", "'b0'", r#""b\x00""#, "'c'", r#""\xFF""#];
const PREFIXES: &[&str] = &["'a'", "'a1'", "'b'", "'d'", r#""\xFF""#];
const COLUMNS: &[&str] = &["'f:p'", "'f:p'", "'f:pq'", "'f:q'", "'f:'", "'g:p'", "'g:r'"];
const FAMILIES: &[&str] = &["'f'", "'g'"];
const VALUES: &[&str] = &["'x'", "'xy'", "'y'", "''", "7", "'Y'", r#""\x01\xFE""#];
const TIMES: &[&str] = &["1000", "2000", "2001", "3000", "60000"];
const SIGNS: &[&str] = &["<", "<=", "=", "!=", ">=", ">"];

struct Maker {
    random: Rng,
    table: String,
}

pub fn script(seed: u64) -> String {
    let mut maker = Maker { random: Rng::with_seed(seed), table: format!("'random_{seed}'") };
    let keeps_all = seed.is_multiple_of(2);
    let (f, g) = if keeps_all { (9, 9) } else { (2, 1) };
    let (table, splits) = (maker.table.clone(), if seed % 4 < 2 { "" } else { ", SPLITS => ['a2', 'b0']" });
    let mut lines = vec![format!(
        "create {table}, {{NAME => 'f', VERSIONS => {f}}}, {{NAME => 'g', VERSIONS => {g}}}, \
         COMPACTION_ENABLED => false{splits}"
    )];
    let rounds = if keeps_all { 3 } else { 1 };
    for round in 0..rounds {
        lines.extend((0..60 / rounds).map(|_| maker.write()));
        lines.extend((round == 0).then(|| format!("flush {table}")));
        lines.extend((0..45 / rounds).map(|_| maker.read()));
    }
    lines.join("\n") + "\n"
}

impl Maker {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn write(&mut self) -> String {
        let [row, column, family, value, time] = [ROWS, COLUMNS, FAMILIES, VALUES, TIMES].map(|set| self.pick(set));
        let table = &self.table;
        match self.random.u8(..30) {
            0 => format!("delete {table}, {row}, {column}, {time}"),
            1 => format!("delete {table}, {row}, {family}, {time}"),
            2 => format!("deleteall {table}, {row}, {column}, {time}"),
            3 => format!("deleteall {table}, {row}, {family}, {time}"),
            4 => format!("deleteall {table}, {row}, '', {time}"),
            5 => format!("deleteall {table}, {{ROWPREFIXFILTER => 'a'}}, {column}, {time}"),
            _ => format!("put {table}, {row}, {column}, {value}, {time}"),
        }
    }

    fn read(&mut self) -> String {
        let mut options = Vec::new();
        let is_get = self.random.u8(..3) == 0;
        if is_get || self.random.u8(..3) == 0 {
            let sets = [COLUMNS, FAMILIES, FAMILIES];
            let columns: Vec<_> = sets.iter().skip(self.random.usize(..2)).map(|set| self.pick(set)).collect();
            options.push(format!("COLUMNS => [{}]", columns[..self.random.usize(1..=columns.len())].join(", ")));
        }
        options.extend(self.random.bool().then(|| format!("VERSIONS => {}", self.random.u8(1..5))));
        match self.random.u8(..8) {
            0 => options.push(format!("TIMESTAMP => {}", self.pick(TIMES))),
            1 | 2 => options.push(format!("TIMERANGE => [{}, {}]", self.pick(&TIMES[..2]), self.pick(&TIMES[2..]))),
            _ => {}
        }
        let (has_filter, is_reversed) = (self.random.bool(), !is_get && self.random.u8(..4) == 0);
        options.extend(has_filter.then(|| format!("FILTER => \"{}\"", self.filters(is_reversed))));
        if is_get {
            return format!("get {}, {}, {{{}}}", self.table.clone(), self.pick(ROWS), options.join(", "));
        }
        let is_count = !has_filter && self.random.u8(..6) == 0;
        if !is_reversed && self.random.u8(..3) == 0 {
            options.push(format!("ROWPREFIXFILTER => {}", self.pick(PREFIXES)));
        } else {
            let mut ends = [self.random.usize(..4), self.random.usize(4..8)];
            ends.rotate_left(is_reversed.into());
            options.extend(is_reversed.then(|| "REVERSED => true".into()));
            options.extend(self.random.bool().then(|| format!("STARTROW => {}", ROWS[ends[0]])));
            options.extend(self.random.bool().then(|| format!("STOPROW => {}", ROWS[ends[1]])));
        }
        options.extend(self.random.bool().then(|| format!("LIMIT => {}", self.random.u8(1..4))));
        format!("{} {}, {{{}}}", if is_count { "count" } else { "scan" }, self.table, options.join(", "))
    }

    /// In a reversed scan HBase fails on `filterIfMissing` with two families, and loses cells under OR.
    fn filters(&mut self, is_reversed: bool) -> String {
        let first = self.filter(is_reversed);
        match self.random.u8(..8) {
            0 => format!("{first} AND {}", self.filter(is_reversed)),
            1 if !is_reversed => format!("{first} OR {}", self.filter(is_reversed)),
            _ => first,
        }
    }

    fn filter(&mut self, is_reversed: bool) -> String {
        let if_missing = !is_reversed && self.random.bool();
        let sign = self.pick(SIGNS);
        match self.random.u8(..8) {
            0 => format!("RowFilter({sign}, 'binary:b')"),
            1 => format!("QualifierFilter({sign}, 'binaryprefix:p')"),
            2 => format!("ValueFilter({sign}, 'binary:xy')"),
            3 => format!("SingleColumnValueFilter('f', 'p', {sign}, 'binary:x', {if_missing}, true)"),
            4 => "ValueFilter(=, 'substring:y')".into(),
            5 => "ColumnPrefixFilter('p')".into(),
            6 => "TimestampsFilter(2000, 3000)".into(),
            _ => "KeyOnlyFilter()".into(),
        }
    }
}
