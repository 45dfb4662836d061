//! The options `-n`, `-r`, `-nr` and `-k FIELD[.BYTE][nr][,FIELD[.BYTE][nr]]`, and the bytes of a key that they select.

use howdah_mapreduce::conf::Configuration;
use howdah_mapreduce::{Error, Result};
use memchr::memmem::Finder;

const SEPARATOR: &str = "mapreduce.map.output.key.field.separator";

/// One `-k` option. Fields and bytes count from 1, and in `last` a 0 means "to the end".
#[derive(Clone, Copy)]
pub struct Selection {
    first: Position,
    last: Position,
    pub flags: Flags,
}

#[derive(Clone, Copy)]
struct Position {
    field: usize,
    byte: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flags {
    pub is_numeric: bool,
    pub is_reversed: bool,
}

impl Flags {
    fn add(&mut self, letters: &str) {
        self.is_numeric |= letters.contains('n');
        self.is_reversed |= letters.contains('r');
    }
}

impl Selection {
    /// The first `count` fields, or for 0 the whole key.
    pub fn leading(count: usize) -> Self {
        Self {
            first: Position { field: 1, byte: 1 },
            last: Position { field: count, byte: 0 },
            flags: Flags::default(),
        }
    }

    /// The selections in a setting: none if it is empty, and the whole key if it has only flags.
    pub fn configured(conf: &Configuration, setting: &str) -> Result<Vec<Self>> {
        let options = conf.get_or(setting, "")?;
        let refuse = |option: &str, why: &str| Error::refused(format!("{setting}: `{option}` {why}"));
        let (mut selections, mut shared) = (Vec::new(), Flags::default());
        let mut words = options.split_ascii_whitespace();
        while let Some(word) = words.next() {
            if let Some(attached) = word.strip_prefix("-k") {
                let text = if attached.is_empty() { words.next().unwrap_or("") } else { attached };
                selections.push(Self::parse(text).map_err(|why| refuse(&format!("-k{text}"), why))?);
                continue;
            }
            match word {
                "-n" | "-r" | "-nr" => shared.add(word),
                "-rn" => return Err(refuse(word, "would be ignored by Hadoop; write `-nr`")),
                _ => return Err(refuse(word, "would be ignored by Hadoop; the options are -k, -n, -r and -nr")),
            }
        }
        if selections.is_empty() && !options.is_empty() {
            selections.push(Self::leading(0));
        }
        for selection in selections.iter_mut().filter(|selection| selection.flags == Flags::default()) {
            selection.flags = shared;
        }
        Ok(selections)
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let mut flags = Flags::default();
        let mut position = |text: &str, default_byte| {
            flags.add(text);
            let number = |digits: &str| usize::try_from(digits.parse::<i32>().ok()?).ok();
            let numbers = text.trim_end_matches(['n', 'r']);
            let (field, byte) = numbers.split_once('.').unwrap_or((numbers, default_byte));
            Some(Position { field: number(field)?, byte: number(byte)? })
        };
        let (first, last) = text.split_once(',').unwrap_or((text, "0"));
        let (Some(mut first), Some(last)) = (position(first, "1"), position(last, "0")) else {
            return Err("is not of the form -kFIELD[.BYTE][nr][,FIELD[.BYTE][nr]]");
        };
        first.field = first.field.max(1);
        if first.byte == 0 {
            return Err("starts before its field; bytes count from 1");
        }
        if (1..first.field).contains(&last.field) {
            return Err("ends before it starts; write the lower field first");
        }
        Ok(Self { first, last, flags })
    }
}

/// What stands between a key's fields.
#[derive(Clone)]
pub struct Separator(Finder<'static>);

impl Separator {
    pub fn configured(conf: &Configuration) -> Result<Self> {
        match conf.get_or(SEPARATOR, "\t")?.as_str() {
            "" => Err(Error::refused(format!("{SEPARATOR} is empty; give a separator, or leave it unset for a tab"))),
            separator => Ok(Self(Finder::new(separator).into_owned())),
        }
    }

    /// Where a selection starts and ends, or `None` if the key ends first. Byte positions may reach into later
    /// fields, so the end can be before the start.
    pub fn locate(&self, key: &[u8], Selection { first, last, .. }: &Selection) -> Option<(usize, usize)> {
        let start = self.field(key, first.field)?.0 + first.byte - 1;
        let end = match self.field(key, last.field) {
            Some((_, end)) if last.byte == 0 => end,
            Some((start, _)) => start + last.byte,
            None => key.len(),
        };
        (start < key.len()).then_some((start, end.min(key.len())))
    }

    /// A field's bounds, as Hadoop computes them. It measures fields as if the separator were one byte long and then
    /// adds its true length, so with a longer separator each field is further to the right than the one before.
    fn field(&self, key: &[u8], number: usize) -> Option<(usize, usize)> {
        let before = number.checked_sub(1)?;
        let mut start = 0;
        for _ in 0..before {
            start += self.0.find(&key[start..])? + 1;
        }
        let end = self.0.find(&key[start..]).map_or(key.len(), |len| start + len);
        let drift = before * (self.0.needle().len() - 1);
        Some((start + drift, end + drift))
    }
}
