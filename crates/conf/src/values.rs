//! Values read as numbers, sizes, flags and lists.

use crate::{Configuration, Error, Result};

impl Configuration {
    /// The value of `key`, which must have one.
    pub fn require(&self, key: &str) -> Result<String> {
        self.get(key)?.ok_or_else(|| Error::Missing { key: key.to_owned() })
    }

    /// The value of `key`, or `default` as it stands.
    pub fn get_or(&self, key: &str, default: &str) -> Result<String> {
        Ok(self.get(key)?.unwrap_or_else(|| default.to_owned()))
    }

    /// `true` or `false` in any case. As in Hadoop, any other text gives `default`.
    pub fn get_bool(&self, key: &str, default: bool) -> Result<bool> {
        Ok(self.get(key)?.and_then(|text| text.trim().to_ascii_lowercase().parse().ok()).unwrap_or(default))
    }

    /// A decimal or `0x` hexadecimal number that fits `T`.
    pub fn get_int<T: TryFrom<i64>>(&self, key: &str, default: T) -> Result<T> {
        let Some(number) = self.parse(key, "a whole number", parse_int)? else { return Ok(default) };
        let expected = if number < 0 && T::try_from(-1).is_err() { "zero or more" } else { "nearer to zero" };
        T::try_from(number).map_err(|_| self.invalid(key, expected))
    }

    /// A floating-point number. Java's suffixes, as in `0.8f`, are allowed.
    pub fn get_f64(&self, key: &str, default: f64) -> Result<f64> {
        let parse = |text: &str| text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text).parse().ok();
        Ok(self.parse(key, "a number", parse)?.unwrap_or(default))
    }

    /// A number of bytes, such as `4096`, `256m`, `256MB` or `1GiB`. Every unit is a power of 1024.
    pub fn get_size(&self, key: &str) -> Result<Option<u64>> {
        self.parse(key, "a size such as 4096, 256m or 2g", parse_size)
    }

    /// The items between commas or line ends, trimmed. Empty items are dropped.
    pub fn get_list(&self, key: &str) -> Result<Vec<String>> {
        Ok(list_items(&self.get_or(key, "")?).map(String::from).collect())
    }

    /// The error for a value of `key` that is not what the caller `expected`.
    ///
    /// It quotes the value unexpanded, since a reference may stand for a secret.
    pub fn invalid(&self, key: &str, expected: impl Into<String>) -> Error {
        let value = self.redact(key, self.get_raw(key).unwrap_or_default());
        Error::Invalid { key: key.to_owned(), value, expected: expected.into() }
    }

    fn parse<T>(&self, key: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        self.get(key)?.map(|text| parse(text.trim()).ok_or_else(|| self.invalid(key, expected))).transpose()
    }
}

pub(crate) fn list_items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

fn parse_int(text: &str) -> Option<i64> {
    let (sign, magnitude) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
    match magnitude.strip_prefix("0x").or_else(|| magnitude.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(&format!("{sign}{digits}"), 16).ok(),
        None => text.parse().ok(),
    }
}

fn parse_size(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let power = match unit.as_bytes() {
        [] | [b'b'] => 0,
        [prefix] | [prefix, b'b'] | [prefix, b'i', b'b'] => 1 + b"kmgtpe".iter().position(|p| p == prefix)?,
        _ => return None,
    };
    number.trim_end().parse::<u64>().ok()?.checked_mul(1 << (10 * power))
}
