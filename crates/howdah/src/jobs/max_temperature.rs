//! `maxtemp`: each year's highest reading, from lines of `year,temperature`.

use howdah_mapreduce::excerpt;
use howdah_mapreduce::prelude::*;

/// A file may begin with this many lines of titles, column names and blanks.
const HEADER_LINES: u64 = 10;

/// What may stand between the two fields. The first that a line has is its separator.
const SEPARATORS: &[u8] = b";\t|, ";

pub fn job(_: &JobConf) -> Result<Job> {
    Ok(Job::input(KeyValueTextInputFormat::separated_by(','))
        .map(|year, reading, out: &mut Context<Text, f64>| match is_plain(year).then(|| decimal(reading)) {
            Some(Some(temperature)) => out.write(year, temperature),
            _ => map_untidy(year, reading, out),
        })
        // Java's `Math.max`, to which 0.0 is more than -0.0.
        .fold(|highest, temperature| {
            if temperature >= *highest && temperature.total_cmp(highest).is_gt() {
                *highest = temperature;
            }
        })
        .output(ConfiguredOutputFormat))
}

#[inline(always)]
fn is_plain(year: &[u8]) -> bool {
    match year {
        &[a, b, c, d] => {
            // All four at once: a digit is 0x30 to 0x39, and so still begins with 3 after adding 6.
            let bytes = u32::from_ne_bytes([a, b, c, d]);
            (bytes ^ 0x3030_3030 | bytes.wrapping_add(0x0606_0606) ^ 0x3030_3030) & 0xf0f0_f0f0 == 0
        }
        _ => !year.is_empty() && year.iter().all(u8::is_ascii_digit),
    }
}

/// Quickly reads a line that only has quotes, spaces or another separator, as every line of its file may.
#[inline(never)]
fn map_untidy(before_comma: &[u8], after: &[u8], out: &mut Context<Text, f64>) -> Result<()> {
    let separator = after.is_empty().then(|| before_comma.iter().position(|byte| matches!(byte, b';' | b'\t' | b'|')));
    let (year, reading) =
        separator.flatten().map_or((before_comma, after), |at| (&before_comma[..at], &before_comma[at + 1..]));
    match (unquote(year), decimal(unquote(reading))) {
        (year, Some(temperature)) if is_plain(year) => out.write(year, temperature),
        _ => map_any(before_comma, after, out),
    }
}

/// Reads a line as a spreadsheet or a person may have saved it.
#[cold]
fn map_any(before_comma: &[u8], after: &[u8], out: &mut Context<Text, f64>) -> Result<()> {
    let line = if after.is_empty() { before_comma.to_vec() } else { [before_comma, after].join(&b',') };
    let line = trim(&line);
    let separator =
        SEPARATORS.iter().copied().find(|&separator| cells(line, separator).nth(1).is_some()).unwrap_or(b',');
    let mut cells = cells(line, separator).filter(|cell| separator != b' ' || !cell.is_empty());
    let (year, reading) = (cells.next().unwrap_or_default(), cells.next().unwrap_or_default());
    // A data frame with a gap in its years writes them all as decimals.
    let year = year.strip_suffix(b".0").unwrap_or(year);
    let extra = cells.any(|cell| !cell.is_empty());
    let temperature = read_temperature(reading);
    if let (true, Some(temperature), false) = (is_plain(year), temperature, extra) {
        return out.write(year, temperature);
    }
    if year.is_empty() && reading.is_empty() && !extra {
        return Ok(());
    }
    if line.contains(&0) {
        return Err(Error::new("the line has zero bytes, as UTF-16 does; save the file as UTF-8"));
    }

    if reading.eq_ignore_ascii_case(b"year") && separator != b' ' {
        return Err(Error::new("the year is the second column; put it first, and the temperature after it"));
    }

    // Files that were joined repeat their column names.
    let names_columns = year.eq_ignore_ascii_case(b"year") && temperature.is_none();
    let is_words = !year.first().is_some_and(u8::is_ascii_digit) && (temperature.is_none() || separator == b' ');
    if names_columns || is_words && out.records_before_data().is_some_and(|lines| lines < HEADER_LINES) {
        return out.count("maxtemp", "Header lines", 1);
    }
    let cause = match reading {
        _ if extra => "the line has more than two fields".into(),
        _ if !is_plain(year) => format!("`{}` is not a year", excerpt(year)),
        [] => "the line has no temperature".into(),
        _ => format!("`{}` is not a temperature", excerpt(reading)),
    };
    Err(Error::new(format!("{cause}; correct or remove it, so that each line is like `1950,-2.5`")))
}

/// The fields between the separators that are not within quotes, without their quotes and spaces.
fn cells(line: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let mut is_quoted = false;
    let ends_cell = move |&byte: &u8| {
        is_quoted ^= byte == b'"';
        byte == separator && !is_quoted
    };
    line.split(ends_cell).map(|cell| trim(unquote(trim(cell))))
}

#[inline(always)]
fn unquote(cell: &[u8]) -> &[u8] {
    if let [b'"', quoted @ .., b'"'] = cell {
        return quoted;
    }
    match cell.trim_ascii() {
        [b'"', quoted @ .., b'"'] | [b'\'', quoted @ .., b'\''] => quoted,
        cell => cell,
    }
}

/// Also removes no-break spaces, the byte order mark of a file that was joined to another, and DOS's end of file.
fn trim(mut text: &[u8]) -> &[u8] {
    const BLANKS: [&[u8]; 3] = ["\u{a0}".as_bytes(), "\u{feff}".as_bytes(), b"\x1a"];
    loop {
        text = text.trim_ascii();
        match BLANKS.iter().find_map(|blank| text.strip_prefix(*blank).or(text.strip_suffix(*blank))) {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}

/// Also takes a typographic minus, and a decimal comma unless it may mark thousands.
fn read_temperature(cell: &[u8]) -> Option<f64> {
    decimal(cell).or_else(|| {
        let text = str::from_utf8(cell).ok()?.replacen('\u{2212}', "-", 1);
        let may_mark_thousands = text.split_once(',').is_some_and(|(_, after)| after.len() == 3);
        decimal(text.replacen(',', ".", 1).as_bytes()).filter(|_| !may_mark_thousands)
    })
}

#[cfg(test)]
mod tests {
    use howdah_mapreduce::testing::Test;

    use super::*;

    fn run(text: &str) -> Result<String> {
        Ok(Test::new(job).input(text).run()?.text())
    }

    #[test]
    fn a_cold_year_and_java_numbers() {
        let text = "1950,-3.5\n1950,-0.5\n1951,38\n1951,7\n1952,-0\n1952,0\n1953,1e7\n1954,0.0001\n1955,-0.0\n";
        assert_eq!(run(text).unwrap(), "1950\t-0.5\n1951\t38.0\n1952\t0.0\n1953\t1.0E7\n1954\t1.0E-4\n1955\t-0.0\n");
    }

    #[test]
    fn a_file_as_people_save_it_gives_the_same() {
        for text in [
            "\u{feff}year,temperature\r\n1950,-2.5\r\n\r\n1951,12\r\n",
            "Station 12, 1950 to 1951\n\n\"Year\",\"Temp (°C)\"\n\"1950\",\"-2.5\"\n\"1951\",\"12\"",
            " 1950 , -2.5 \n,\n'1951',+12,\n\x1a",
            "sep=;\nJahr;Temperatur\n1950;-2,5\n;\n1951;12",
            "1950\t\u{2212}2.5\n1951\t12\u{a0}\n",
            "1950,\"-2,5\"\n\u{feff}year,temperature\n1951,12\n",
            "1950.0,-2.5\n1951.0,12.0\n",
            "Readings 2030\n1950   -2.5\n1951|12\n",
        ] {
            assert_eq!(run(text).unwrap(), "1950\t-2.5\n1951\t12.0\n", "{text:?}");
        }
    }

    #[test]
    fn a_malformed_line_is_named() {
        for (text, expected) in [
            ("1950,1\n1951,warm\n", "/input-1, line 2: `warm` is not a temperature"),
            ("19x0,1\n", "line 1: `19x0` is not a year"),
            ("l950,1\n", "line 1: `l950` is not a year"),
            ("1950,1\n\nno,data\n", "line 3: `no` is not a year"),
            (
                "1950,\n",
                "has no temperature; correct or remove it, so that each line is like `1950,-2.5`\n  line: 1950,",
            ),
            ("temperature,year\n12,1950\n", "line 1: the year is the second column"),
            ("1950,NaN\n", "`NaN` is not a temperature"),
            ("1950,12,5\n", "more than two fields"),
            ("1950;1,234\n", "`1,234` is not a temperature"),
            ("y\0e\0a\0r\0", "UTF-16"),
            (&"just prose\n".repeat(11), "line 11: `just` is not a year"),
        ] {
            let error = run(text).unwrap_err().to_string();
            assert!(error.contains(expected) && error.contains("\n  line: "), "{error}");
        }
    }
}
