//! Timestamps in the local time zone, as Java and Ruby print them.

use std::fmt::Write;

use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};

/// The calendar repeats every 400 years.
const CYCLE_MILLIS: i64 = 146_097 * 86_400_000;

pub(crate) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// The time and its year. Cells are often stamped in microseconds or nanoseconds, far past the year 9999.
fn local(millis: i64) -> (Zoned, i64) {
    let cycles = millis / CYCLE_MILLIS - (millis / CYCLE_MILLIS).signum();
    let time = Timestamp::from_millisecond(millis - cycles * CYCLE_MILLIS).unwrap_or_default();
    let time = time.to_zoned(TimeZone::system());
    let year = i64::from(time.year()) + 400 * cycles;
    (time, year)
}

/// Java's `LocalDateTime`, which leaves out seconds and milliseconds that are zero.
pub(crate) fn of_cell(millis: i64) -> String {
    let (time, year) = local(millis);
    let mut text = String::with_capacity(32);
    let sign = if year > 9999 { "+" } else { "" };
    _ = write!(text, "{sign}{year:04}-{:02}-{:02}T{:02}:{:02}", time.month(), time.day(), time.hour(), time.minute());
    _ = match (time.second(), time.millisecond()) {
        (0, 0) => Ok(()),
        (second, 0) => write!(text, ":{second:02}"),
        (second, milli) => write!(text, ":{second:02}.{milli:03}"),
    };
    text
}

/// Ruby's `Time`.
pub(crate) fn with_zone(millis: i64) -> String {
    let (time, year) = local(millis);
    format!("{year:04}-{}", time.strftime("%m-%d %H:%M:%S %z"))
}
