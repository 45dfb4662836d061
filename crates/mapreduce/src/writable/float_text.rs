//! Java's `Double.toString` and `Float.toString`.
//!
//! A number from 10^-3 up to 10^7 is plain (`100.0`), and any other is scientific (`1.0E7`). The digits are the fewest
//! that identify the number, but at least two. The JDKs that Hadoop runs on, 8 to 17, print more for a whole number
//! below 2^63, and so does this. They also do for a few other numbers (`1.9999999999999998E23` for `2.0E23`), which
//! print here as Java has specified since JDK 19.

use std::io::Write;

/// Appends `value` as `Double.toString` gives it.
pub(super) fn print_double(value: f64, out: &mut Vec<u8>) {
    print(value, f64::MANTISSA_DIGITS, value.is_subnormal(), out);
}

/// Appends `value` as `Float.toString` gives it.
pub(super) fn print_float(value: f32, out: &mut Vec<u8>) {
    print(value, f32::MANTISSA_DIGITS, value.is_subnormal(), out);
}

fn print(value: impl ryu::Float + Into<f64>, precision: u32, subnormal: bool, out: &mut Vec<u8>) {
    let wide: f64 = value.into();
    if !wide.is_finite() {
        let infinity = if wide > 0.0 { "Infinity" } else { "-Infinity" };
        return out.extend_from_slice(if wide.is_nan() { "NaN" } else { infinity }.as_bytes());
    }
    let mut buffer = ryu::Buffer::new();
    let shortest = buffer.format_finite(value);
    if wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) {
        // Ryu is plain over a wider range than Java, and spells it the same way.
        out.extend_from_slice(shortest.as_bytes());
    } else if wide.fract() == 0.0 && wide.abs() < i64::MAX as f64 {
        // All its digits, rounded at the last place that is within a quarter of the gap to the next number.
        let whole = wide.abs() as u64;
        let unit = 10u64.pow((1u64 << whole.ilog2().saturating_sub(precision + 1)).ilog10());
        print_scientific(&format!("{}{}", if wide < 0.0 { "-" } else { "" }, (whole + unit / 2) / unit * unit), out);
    } else if subnormal && !shortest.contains('.') {
        // One digit would do, and only these numbers are so coarse that the nearest second digit may not be 0.
        write!(out, "{wide:.1E}").expect("a vector accepts every write");
    } else {
        print_scientific(shortest, out);
    }
}

/// Respells a number other than zero, such as `-0.00012`, `12000000.0` or `1e30`.
fn print_scientific(number: &str, out: &mut Vec<u8>) {
    if number.starts_with('-') {
        out.push(b'-');
    }
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let exponent: isize = exponent.parse().expect("ryu writes a decimal exponent");
    let point = mantissa.find('.').unwrap_or(mantissa.len()) as isize;
    let digits = mantissa.trim_start_matches(['-', '0', '.']);
    let first = (mantissa.len() - digits.len()) as isize;
    let (head, tail) = digits.trim_end_matches(['0', '.']).as_bytes().split_at(1);

    out.extend([head[0], b'.']);
    out.extend(tail.iter().filter(|&&byte| byte != b'.'));
    if tail.is_empty() {
        out.push(b'0');
    }
    let exponent = exponent + point - first - isize::from(first < point);
    write!(out, "E{exponent}").expect("a vector accepts every write");
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text<T>(print: fn(T, &mut Vec<u8>), value: T) -> String {
        let mut out = Vec::new();
        print(value, &mut out);
        String::from_utf8(out).unwrap()
    }

    // The expected strings are JDK 17's for whole numbers below 2^63, and JDK 25's for the others.

    #[test]
    fn doubles_print_as_in_java() {
        let answers = "0.0 -0.0 1.0 -1.5 100.0 0.001 0.002 9.999999999999998E-4 1.0E-4 -1.2E-5 9999999.999999998 1.0E7 \
            -1.2345678E7 1.00000005E7 1.0E15 1.0E16 1.2345678901234568E17 9.2233720368547748E18 2.0E23 1.0E23 0.30000000000000004 4.9E-324 \
            -9.9E-324 2.0E-323 4.9E-323 1.0E-320 2.2250738585072014E-308 1.7976931348623157E308 NaN Infinity -Infinity";
        for answer in answers.split(' ') {
            assert_eq!(text(print_double, answer.parse().unwrap()), answer);
        }
    }

    #[test]
    fn floats_print_as_in_java() {
        let answers = "0.0 -0.0 0.1 0.001 9.999999E-4 9999999.0 1.0E7 1.6777216E7 -1.0E10 9.9999998E12 1.87891866E9 1.4E-45 2.8E-45 \
            9.8E-45 1.1754944E-38 3.4028235E38 NaN -Infinity";
        for answer in answers.split(' ') {
            assert_eq!(text(print_float, answer.parse().unwrap()), answer);
        }
    }

    #[test]
    fn every_number_reads_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let double = f64::from_bits(rng.u64(..) >> rng.choice([0, 0, 0, 12, 56]).unwrap());
            assert!(double.is_nan() || text(print_double, double).parse() == Ok(double), "{double:e}");
            let float = f32::from_bits(rng.u32(..));
            assert!(float.is_nan() || text(print_float, float).parse() == Ok(float), "{float:e}");
        }
    }
}
