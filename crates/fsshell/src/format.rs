//! Sizes, times and tables, as Hadoop prints them.

use std::time::SystemTime;

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// A size in binary units with `decimals` places, such as `120.6 K`. An exact multiple has none, and a size under
/// 1024 has no unit.
pub fn human_size(bytes: u64, decimals: u32) -> String {
    let (bytes, scale) = (u128::from(bytes), 10u128.pow(decimals));
    if bytes < 1024 {
        return bytes.to_string();
    }
    let scaled = |power: usize| (bytes * scale + (1 << (10 * power - 1))) >> (10 * power);
    let power = (1..6).find(|&power| scaled(power) < 1024 * scale).unwrap_or(6);
    let (whole, fraction, unit) = (scaled(power) / scale, scaled(power) % scale, &"KMGTPE"[power - 1..power]);
    match bytes % (1 << (10 * power)) {
        0 => format!("{whole} {unit}"),
        _ => format!("{whole}.{fraction:0width$} {unit}", width = decimals as usize),
    }
}

/// A number as it is, or as `-h` shows it.
pub(crate) fn size(bytes: u64, is_human: bool) -> String {
    if is_human { human_size(bytes, 1) } else { bytes.to_string() }
}

/// A time outside the years -9999 to 9999 is shown as the epoch.
pub(crate) fn timestamp(time: SystemTime) -> Timestamp {
    Timestamp::try_from(time).unwrap_or_default()
}

pub(crate) fn time(time: SystemTime, zone: &TimeZone, pattern: &str) -> String {
    zone.to_datetime(timestamp(time)).strftime(pattern).to_string()
}

/// Lines of columns that are two spaces apart. The first is aligned left, and the others as asked.
pub(crate) fn table<const N: usize>(rows: &[[String; N]], is_right_aligned: bool) -> String {
    let widths: [usize; N] = std::array::from_fn(|n| rows.iter().map(|row| row[n].chars().count()).max().unwrap_or(0));
    let cell = |(n, text): (usize, &String)| match widths[n] {
        width if is_right_aligned && n > 0 => format!("{text:>width$}"),
        _ if n + 1 == N => text.clone(),
        width => format!("{text:width$}"),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ") + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::human_size;

    #[test]
    fn sizes_round_half_up_and_carry_into_the_next_unit() {
        let sizes = [1023, 1024, 1025, 1280, (1 << 20) - 1, 1 << 20, u64::MAX].map(|bytes| human_size(bytes, 1));
        assert_eq!(sizes, ["1023", "1 K", "1.0 K", "1.3 K", "1.0 M", "1 M", "16.0 E"]);
    }
}
