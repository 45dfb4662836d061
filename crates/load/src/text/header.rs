//! Finding a delimited file's separator and its header, and stopping where either is in doubt.

use howdah_mapreduce::scan::decimal;
use howdah_mapreduce::{Error, Result};

use super::delimited::{Delimited, Dialect, Quoting, Roles};
use super::head::{Head, Line};
use super::{Command, separator};

/// The first line that may be a header. Those before it have one value at most, or are comments, as titles are.
pub fn candidate(lines: &[Line]) -> Option<&Line> {
    let width = lines.get(lines.len() / 2)?.fields.len();
    lines.iter().find(|line| {
        let is_comment = line.fields.len() != width && line.fields.first().is_some_and(|first| first.starts_with(b"#"));
        line.fields.iter().filter(|field| !field.trim_ascii().is_empty()).count() > 1 && !is_comment
    })
}

/// The layout of a file whose data follow this header, if it has one.
pub fn layout(head: &Head, dialect: Dialect, roles: Roles, header: Option<&Line>) -> Delimited {
    let place = header.map_or(0..0, |header| header.place.clone());
    Delimited { dialect, roles, data_start: place.end as u64, header: head.text[place].into() }
}

/// The separator that cuts the file's first lines most evenly. Excel's line `sep=;` settles it.
pub fn guess_separator(head: &Head) -> Result<u8> {
    if let [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] = head.text[head.start()..] {
        return Ok(separator);
    }
    let score = |separator: u8| {
        let lines = head.lines(&Dialect { separator: vec![separator], quoting: Quoting::Csv });
        let width = candidate(&lines)?.fields.len();
        let points = |line: &Line| {
            2 * usize::from((2..=width).contains(&line.fields.len())) + usize::from(line.fields.len() == width)
        };
        // Tabs and control characters are never punctuation.
        Some(((lines.iter().map(points).sum::<usize>(), separator.is_ascii_control(), width), separator))
    };
    let mut scores: Vec<_> = separator::USUAL.into_iter().filter_map(score).collect();
    scores.sort();
    let problem = match scores[..] {
        [.., (second, one), (best, other)] if best == second => {
            format!("its separator could be {} or {}", separator::show(&[one]), separator::show(&[other]))
        }
        [.., (_, separator)] if is_spaced(head, separator) => {
            let [bare, spaced] = [&[separator][..], &[separator, b' ']].map(separator::show);
            format!("a space follows each {bare}, so its separator could be that or {spaced}")
        }
        [.., (_, separator)] => return Ok(separator),
        [] => "it has no header with two names between commas, tabs, semicolons or bars".into(),
    };
    Err(Error::new(format!("{problem}; give the separator with --separator")).at(&head.file))
}

fn is_spaced(head: &Head, separator: u8) -> bool {
    let lines = head.lines(&Dialect { separator: vec![separator], quoting: Quoting::None });
    let first = candidate(&lines).map_or(0, |header| header.number);
    let is_spaced = |line: &Line| {
        line.fields.iter().skip(1).filter(|field| field.starts_with(b" ")).count() * 2 >= line.fields.len()
    };
    lines.iter().filter(|line| line.number >= first).all(is_spaced)
}

/// Refuses a separator that the lines have only by chance, as those with decimal commas have commas.
pub fn check_separator(head: &Head, dialect: &Dialect, width: usize) -> Result<()> {
    let lines = head.lines(dialect);
    let is_control = dialect.separator.iter().any(u8::is_ascii_control);
    let Some(first) = lines.first().filter(|_| !is_control && lines.iter().all(|line| line.fields.len() < width))
    else {
        return Ok(());
    };
    let fits = |other: &u8| {
        let lines = head.lines(&Dialect { separator: vec![*other], quoting: Quoting::None });
        dialect.separator != [*other] && lines.iter().all(|line| line.fields.len() == width)
    };
    let Some(other) = separator::USUAL.into_iter().find(fits) else { return Ok(()) };
    let (given, other) = (separator::show(&dialect.separator), separator::show(&[other]));
    Err(head.error(first, format_args!(
        "{given} is likely the wrong separator, since {other} gives the first lines their {width} fields and it does \
         not; add -Dimporttsv.separator={other}, or -Dimporttsv.separator.check=false if it is right"
    )))
}

/// The header of a file whose columns the user has named. Each of `names` has the ways to say one field's name, and none
/// for a field that a header may call anything. `given` is whether the user says that there is one.
pub fn find<'l>(
    head: &Head,
    lines: &'l [Line],
    (names, key): (&[Vec<&[u8]>], usize),
    given: Option<bool>,
    command: Command,
) -> Result<Option<&'l Line>> {
    let Some(line) = candidate(lines).filter(|_| given != Some(false)) else { return Ok(None) };
    let fields: Vec<_> = line.fields.iter().map(|field| plain(field)).collect();
    let named: Vec<(usize, Vec<_>)> = (names.iter().enumerate())
        .filter(|(_, ways)| !ways.is_empty())
        .map(|(number, ways)| (number, ways.iter().map(|way| plain(way)).filter(|way| !way.is_empty()).collect()))
        .collect();
    let is_in_place = |(number, ways): &&(usize, Vec<_>)| fields.get(*number).is_some_and(|field| ways.contains(field));
    let in_place = named.iter().filter(is_in_place).count();
    let all_ways: std::collections::HashSet<_> = named.iter().flat_map(|(_, ways)| ways).collect();
    // Data may well be `a` or `1` where the qualifier is too.
    let is_telling = |field: &&Vec<u8>| field.len() > 1 && !field.iter().all(u8::is_ascii_digit);
    let telling = fields.iter().filter(is_telling).filter(|field| all_ways.contains(field)).count();
    let has_key_name = fields.get(key).is_some_and(|field| names_a_key(field));

    if given == Some(true) || in_place == named.len() && (has_key_name || telling > 0) {
        return Ok(Some(line));
    }
    if telling + usize::from(has_key_name && fields[key] != b"row" && fields[key] != b"key") < 2
        && !(has_key_name && is_unlike_data(line, lines))
    {
        return Ok(None);
    }
    let (yes, no) = (command.option("header", "true"), command.option("header", "false"));
    Err(head.error(line, format_args!(
        "this looks like a header, but its names are not the columns' or are in another order; check the columns, and \
         add {yes} to skip it or {no} to load it as a row"
    )))
}

/// Whether the line has no digit, while all after it have.
fn is_unlike_data(line: &Line, lines: &[Line]) -> bool {
    let has_digit = |line: &Line| line.fields.iter().flatten().any(u8::is_ascii_digit);
    let mut later = lines.iter().filter(|other| other.number > line.number).peekable();
    !has_digit(line) && later.peek().is_some() && later.all(has_digit)
}

/// Refuses to take a line for the header if it has a number or a date where a name should be.
pub fn check_is_not_data(head: &Head, line: &Line) -> Result<()> {
    let is_date = |field: &[u8]| {
        field.first().is_some_and(u8::is_ascii_digit) && field.iter().all(|byte| b"0123456789-/.,: TZ".contains(byte))
    };
    match line.fields.iter().map(|field| field.trim_ascii()).find(|field| is_date(field) || field.iter().any(u8::is_ascii_digit) && decimal(field).is_some()) {
        None => Ok(()),
        Some(field) => Err(head.error(line, format_args!(
            "this should be the header, but `{}` looks like data; name the columns with --columns, or add --header if it is one",
            field.escape_ascii()
        ))),
    }
}

/// Whether a header is likely to call the row key so.
pub fn names_a_key(name: &[u8]) -> bool {
    matches!(&plain(name)[..], b"hbaserowkey" | b"rowkey" | b"rowid" | b"row" | b"key" | b"id" | b"pk")
}

/// A name without its case, spaces and punctuation.
fn plain(name: &[u8]) -> Vec<u8> {
    name.iter().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()).map(u8::to_ascii_lowercase).collect()
}
