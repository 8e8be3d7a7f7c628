//! The header of an `.npy` file, which the npyz crate reads and writes.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use npyz::{DType, NpyHeader, WriteOptions, WriterBuilder};

use crate::nesting;

/// The first bytes of every file.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The longest header. NumPy has the same limit.
const MAX_HEADER: u32 = 10_000;

/// Reads up to the first element.
///
/// npyz trusts a header: it allocates any length that one claims, takes time exponential in its
/// nesting, and lets the product of its shape overflow. So those three are checked first.
pub fn read_header(reader: &mut impl Read) -> Result<NpyHeader> {
    const CUT_SHORT: &str = "the .npy header is cut short";
    let mut bytes = vec![0; 12];
    reader.read_exact(&mut bytes).context(CUT_SHORT)?;
    ensure!(bytes.starts_with(MAGIC), "this is no .npy array");
    let (start, length) = match bytes[6..] {
        [2 | 3, _, a, b, c, d] => (12, u32::from_le_bytes([a, b, c, d])),
        _ => (10, u16::from_le_bytes([bytes[8], bytes[9]]).into()),
    };
    ensure!(
        length <= MAX_HEADER,
        "the .npy header of {length} bytes is past the limit of {MAX_HEADER}"
    );
    bytes.resize((start + length as usize).max(12), 0);
    reader.read_exact(&mut bytes[12..]).context(CUT_SHORT)?;
    let text = String::from_utf8_lossy(&bytes[start..]);
    let is_flat = nesting::first_too_deep(&text, b"'\"", 2).is_none();
    ensure!(is_flat, "the array holds records, not plain numbers");
    let numbers = text
        .split(|c: char| !c.is_ascii_digit())
        .flat_map(str::parse::<u64>);
    let size = numbers.fold(1_u64, |size, number| size.saturating_mul(number.max(1)));
    ensure!(
        size < u64::MAX,
        "the .npy header promises more than a file can hold"
    );
    let text = in_usual_form(&text);
    bytes.truncate(start);
    let length = text.len().to_le_bytes();
    bytes[8..].copy_from_slice(&length[..start - 8]);
    bytes.extend(text.bytes());
    NpyHeader::from_reader(&bytes[..]).map_err(|error| {
        // A syntax error goes on to quote the whole header.
        let error = error.to_string();
        anyhow::anyhow!(
            "the .npy header is damaged or outdated, so save the array again: {}",
            error.lines().next().unwrap_or_default()
        )
    })
}

/// Rewrites what NumPy loads and npyz does not: types such as `=i4`, `i4` and `<q`.
fn in_usual_form(header: &str) -> String {
    let native = if cfg!(target_endian = "big") {
        ">"
    } else {
        "<"
    };
    let part = |(place, part): (usize, &str)| {
        let code = part.trim_start_matches(['<', '>', '=', '|']);
        let order = if part.starts_with(['<', '>']) {
            &part[..1]
        } else {
            native
        };
        let code = match code {
            _ if place % 2 == 0 => return part.into(),
            "i2" | "u2" | "i4" | "u4" | "i8" | "u8" | "f4" | "f8" => code,
            "i1" | "b" => return "|i1".into(),
            "u1" | "B" => return "|u1".into(),
            "h" => "i2",
            "H" => "u2",
            "i" => "i4",
            "I" => "u4",
            "q" => "i8",
            "Q" => "u8",
            "f" => "f4",
            "d" => "f8",
            _ => return part.into(),
        };
        format!("{order}{code}")
    };
    Vec::from_iter(header.split(['\'', '"']).enumerate().map(part)).join("'")
}

/// The type of the elements as NumPy writes it, such as `<f4`.
pub fn descr(header: &NpyHeader) -> String {
    header.dtype().descr().replace('\'', "")
}

/// The header of a row-major array. Up to two dimensions, its length is always the same.
pub fn header(descr: &str, shape: &[u64]) -> std::io::Result<Vec<u8>> {
    let dtype = DType::Plain(descr.parse().map_err(std::io::Error::other)?);
    let options = WriteOptions::new_header_only().dtype(dtype).shape(shape);
    options.writer(Vec::new()).write_header_only()
}

/// A shape as Python writes it.
pub fn tuple(shape: &[u64]) -> String {
    let lengths: Vec<_> = shape.iter().map(u64::to_string).collect();
    let end = if shape.len() == 1 { "," } else { "" };
    format!("({}{end})", lengths.join(", "))
}
