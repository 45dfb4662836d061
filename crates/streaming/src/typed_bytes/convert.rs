//! From serialised Writables to the typed bytes that Hadoop sends a program for them.

use howdah_mapreduce::writable::{VInt, VLong, Writable};
use howdah_mapreduce::{Bytes, Text};

use super::*;

/// Appends the typed bytes for a serialised value. `None` if the bytes are not such a value.
pub type Converter = fn(serialised: &[u8], out: &mut Vec<u8>) -> Option<()>;

/// The converter for a Java class.
pub fn converter(class: &str) -> Option<Converter> {
    Some(match class.strip_prefix("org.apache.hadoop.")? {
        "io.BytesWritable" => recode::<Bytes, Bytes, BYTES>,
        "io.ByteWritable" => recode::<i8, i8, BYTE>,
        "io.BooleanWritable" => recode::<bool, bool, BOOL>,
        "io.IntWritable" => recode::<i32, i32, INT>,
        "io.VIntWritable" => recode::<VInt, i32, INT>,
        "io.LongWritable" => recode::<i64, i64, LONG>,
        "io.VLongWritable" => recode::<VLong, i64, LONG>,
        "io.FloatWritable" => recode::<f32, f32, FLOAT>,
        "io.DoubleWritable" => recode::<f64, f64, DOUBLE>,
        "io.Text" => recode::<Text, Bytes, STRING>,
        "io.ShortWritable" => with_class_name::<i16>,
        "io.NullWritable" => with_class_name::<()>,
        "typedbytes.TypedBytesWritable" => |serialised, out| whole::<Bytes>(serialised).map(|value| out.extend(value)),
        _ => return None,
    })
}

/// After its code, each scalar is laid out as the Writable `To`.
fn recode<From, To, const CODE: u8>(serialised: &[u8], out: &mut Vec<u8>) -> Option<()>
where
    From: Writable,
    To: for<'a> Writable<Ref<'a> = From::Ref<'a>>,
{
    let value = whole::<From>(serialised)?;
    out.push(CODE);
    To::write(value, out);
    Some(())
}

fn with_class_name<W: Writable>(serialised: &[u8], out: &mut Vec<u8>) -> Option<()> {
    let (class, value) = (W::CLASS?.as_bytes(), whole::<W>(serialised)?);
    out.push(WRITABLE);
    i32::write((Bytes::size(class) + W::size(value)) as i32, out);
    Bytes::write(class, out);
    W::write(value, out);
    Some(())
}

fn whole<W: Writable>(mut serialised: &[u8]) -> Option<W::Ref<'_>> {
    W::read(&mut serialised).filter(|_| serialised.is_empty())
}
