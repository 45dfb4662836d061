//! Arithmetic, comparison and joining.

use std::cmp::Ordering;
use std::rc::Rc;

use super::format::format;
use super::unsupported;
use crate::ruby::Value::{self, Array, Bool, Float, Integer, Range, String, Time};
use crate::ruby::value::check_size;
use crate::stop::{Result, Stop, fail};

pub(in crate::ruby) fn apply(sign: &str, left: &Value, right: &Value) -> Result<Value> {
    let order = || compare(left, right);
    Ok(match (left, sign, right) {
        (_, "==" | "!=", _) => Bool((left == right || order() == Some(Ordering::Equal)) == (sign == "==")),
        (_, "<" | "<=" | ">" | ">=", _) if let Some(order) = order() => Bool(match order {
            Ordering::Less => sign.starts_with('<'),
            Ordering::Equal => sign.ends_with('='),
            Ordering::Greater => sign.starts_with('>'),
        }),
        (Integer(_), ".." | "...", Integer(_)) | (String(_), ".." | "...", String(_)) => {
            Range(Rc::new((left.clone(), right.clone(), sign == "...")))
        }
        (Integer(a), _, Integer(b)) => Integer(integers(sign, *a, *b)?),
        (_, "+" | "-" | "*" | "/" | "**", _) if let (Some(a), Some(b)) = (float(left), float(right)) => {
            Float(match sign {
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "/" => a / b,
                _ => a.powf(b),
            })
        }
        (Time(a), "-", Time(b)) => Float((*a as f64 - *b as f64) / 1000.0),
        (Time(millis), "+" | "-", Integer(seconds)) => Time(integers(sign, *millis, integers("*", *seconds, 1000)?)?),
        (String(a), "+", String(b)) => {
            check_size(a.len() + b.len())?;
            Value::string([&a[..], b].concat())
        }
        (String(text), "*", Integer(count @ 0..)) => {
            check_size(text.len().saturating_mul(*count as usize))?;
            Value::string(text.repeat(*count as usize))
        }
        (String(template), "%", Array(list)) => format(template, &list.items)?,
        (String(template), "%", _) => format(template, std::slice::from_ref(right))?,
        (Array(a), "+", Array(b)) => Value::array(a.items.iter().chain(&b.items).cloned())?,
        _ => return Err(unsupported(left, sign, std::slice::from_ref(right))),
    })
}

pub(super) fn float(value: &Value) -> Option<f64> {
    match *value {
        Integer(number) => Some(number as f64),
        Float(number) => Some(number),
        _ => None,
    }
}

pub(super) fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Integer(a), Integer(b)) | (Time(a), Time(b)) => Some(a.cmp(b)),
        (String(a), String(b)) => Some(a.cmp(b)),
        _ => float(left)?.partial_cmp(&float(right)?),
    }
}

/// Division rounds down, as Ruby's does.
pub(super) fn integers(sign: &str, a: i64, b: i64) -> Result<i64> {
    let (wide_a, wide_b) = (i128::from(a), i128::from(b));
    let quotient = || (wide_a * wide_b.signum()).div_euclid(wide_b.abs());
    let result = match sign {
        "/" | "%" if b == 0 => fail!("divided by 0"),
        "+" => Some(wide_a + wide_b),
        "-" => Some(wide_a - wide_b),
        "*" => Some(wide_a * wide_b),
        "/" => Some(quotient()),
        "%" => Some(wide_a - quotient() * wide_b),
        "**" => u32::try_from(b).ok().and_then(|power| wide_a.checked_pow(power)),
        "<<" => (0..64).contains(&b).then(|| wide_a << b),
        ">>" => (b >= 0).then(|| wide_a >> b.min(64)),
        "&" => Some(wide_a & wide_b),
        "|" => Some(wide_a | wide_b),
        "^" => Some(wide_a ^ wide_b),
        _ => None,
    };
    let narrow = result.and_then(|result| result.try_into().ok());
    narrow.ok_or_else(|| Stop::new(format!("{a} {sign} {b} is not an integer of 64 bits")))
}
