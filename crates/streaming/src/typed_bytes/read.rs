//! Takes typed bytes apart, without copying.

use howdah_mapreduce::writable::Writable;
use howdah_mapreduce::{Error, Result};

use super::*;

/// How deep vectors, lists and maps may nest.
pub const MAX_DEPTH: usize = 100;

/// Why no value was read.
pub enum Stop {
    Incomplete,
    Invalid(Error),
}

/// A scalar, or the opening of a container.
#[derive(Clone, Copy)]
pub enum Head<'a> {
    Bytes(&'a [u8]),
    Bool(bool),
    Integer(i64),
    Float(f32),
    Double(f64),
    String(&'a [u8]),
    Sequence(Items),
    Map(Items),
}

/// How many values a container has left. A list does not say.
#[derive(Clone, Copy)]
pub struct Items(Option<usize>);

impl Items {
    /// Whether another value of the container is next in `input`.
    pub fn advance(&mut self, input: &mut &[u8]) -> bool {
        match &mut self.0 {
            Some(0) => false,
            Some(left) => {
                *left -= 1;
                true
            }
            None => input.strip_prefix(&[LIST_END]).map(|rest| *input = rest).is_none(),
        }
    }
}

/// The length of the first value, or `None` if it is not all there yet. Containers may nest 100 deep.
pub fn frame_len(bytes: &[u8]) -> Result<Option<usize>> {
    match take(&mut { bytes }, 0) {
        Ok(value) => Ok(Some(value.len())),
        Err(Stop::Incomplete) => Ok(None),
        Err(Stop::Invalid(error)) => Err(error.showing("bytes", bytes)),
    }
}

/// Takes a whole value off the front of `input`.
pub fn take<'a>(input: &mut &'a [u8], depth: usize) -> Result<&'a [u8], Stop> {
    let start = *input;
    if let Head::Sequence(mut items) | Head::Map(mut items) = head(input)? {
        if depth == MAX_DEPTH {
            return Err(invalid(format!("typed bytes nest more than {MAX_DEPTH} deep")));
        }
        while items.advance(input) {
            take(input, depth + 1)?;
        }
    }
    Ok(&start[..start.len() - input.len()])
}

pub fn head<'a>(input: &mut &'a [u8]) -> Result<Head<'a>, Stop> {
    Ok(match *input.split_off_first().ok_or(Stop::Incomplete)? {
        BYTES | WRITABLE..=LAST_CUSTOM => Head::Bytes(counted(input)?),
        BYTE => Head::Integer(fixed::<i8>(input)?.into()),
        BOOL => Head::Bool(fixed::<bool>(input)?),
        INT => Head::Integer(fixed::<i32>(input)?.into()),
        LONG => Head::Integer(fixed::<i64>(input)?),
        FLOAT => Head::Float(fixed::<f32>(input)?),
        DOUBLE => Head::Double(fixed::<f64>(input)?),
        STRING => Head::String(counted(input)?),
        VECTOR => Head::Sequence(Items(Some(count(input)?))),
        LIST => Head::Sequence(Items(None)),
        MAP => Head::Map(Items(Some(2 * count(input)?))),
        code => return Err(invalid(format!("{code} is not a type code of typed bytes"))),
    })
}

fn fixed<'a, W: Writable>(input: &mut &'a [u8]) -> Result<W::Ref<'a>, Stop> {
    W::read(input).ok_or(Stop::Incomplete)
}

fn count(input: &mut &[u8]) -> Result<usize, Stop> {
    let count = fixed::<i32>(input)?;
    usize::try_from(count).map_err(|_| invalid(format!("typed bytes have a length of {count}")))
}

fn counted<'a>(input: &mut &'a [u8]) -> Result<&'a [u8], Stop> {
    let len = count(input)?;
    input.split_off(..len).ok_or(Stop::Incomplete)
}

#[cold]
fn invalid(message: String) -> Stop {
    Stop::Invalid(Error::new(message))
}
