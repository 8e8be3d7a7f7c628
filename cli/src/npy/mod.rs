//! NumPy's `.npy` format: its header, and its integer types.

mod integer;

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use py_literal::Value;

use crate::nesting;
pub use integer::Integer;

/// The first bytes of every file.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The longest header. NumPy has the same limit.
const MAX_HEADER: u32 = 10_000;

/// The length of every header that is written, so that it can be rewritten once the shape is known.
const WRITTEN_HEADER: usize = 128;

/// What the header of an array of integers says.
pub struct Header {
    pub integer: Integer,
    pub fortran_order: bool,
    pub shape: Vec<u64>,
}

impl Header {
    /// Reads up to the first element.
    pub fn read_after_magic(reader: &mut impl Read) -> Result<Self> {
        let text = read_header_text(reader)?;
        // The parser's time grows exponentially with depth, and an array of integers needs only two levels.
        ensure!(
            nesting::first_too_deep(&text, b"'\"", 2).is_none(),
            "the array holds records, but pairs need plain integers"
        );
        let dictionary: Value = text
            .trim()
            .parse()
            .ok()
            .context("the .npy header is damaged")?;
        let entry = |key: &str| {
            let mut entries = dictionary.as_dict().into_iter().flatten();
            entries
                .find(|(name, _)| name.as_string().is_some_and(|name| name == key))
                .map(|(_, value)| value)
        };
        let lacks = |key| format!("the .npy header has no valid `{key}`");
        let length = |value: &Value| u64::try_from(value.as_integer()?).ok();
        let shape = entry("shape").and_then(|shape| shape.as_tuple()?.iter().map(length).collect());
        let shape: Vec<_> = shape.with_context(|| lacks("shape"))?;
        let descr = entry("descr").and_then(Value::as_string);
        let integer = match descr.with_context(|| lacks("descr"))?.as_str() {
            // The type that NumPy gives an empty list.
            "<f8" if shape.contains(&0) => Integer::I64,
            descr => descr.parse()?,
        };
        Ok(Self {
            integer,
            fortran_order: entry("fortran_order")
                .and_then(Value::as_boolean)
                .with_context(|| lacks("fortran_order"))?,
            shape,
        })
    }
}

fn read_header_text(reader: &mut impl Read) -> Result<String> {
    let mut read = |bytes: &mut [u8]| {
        reader
            .read_exact(bytes)
            .context("the .npy header is cut short")
    };
    let (mut version, mut length) = ([0; 2], [0; 4]);
    read(&mut version)?;
    match version {
        [1, 0] => read(&mut length[..2])?,
        [2 | 3, 0] => read(&mut length)?,
        [major, minor] => bail!(".npy version {major}.{minor} is not one of 1.0, 2.0 and 3.0"),
    }
    let length = u32::from_le_bytes(length);
    ensure!(
        length <= MAX_HEADER,
        "the .npy header of {length} bytes is past the limit of {MAX_HEADER}"
    );
    let mut text = vec![0; length as usize];
    read(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into())
}

/// The header of a row-major array of up to two dimensions, of the type that NumPy calls `descr`.
pub fn header(descr: &str, shape: &[u64]) -> Vec<u8> {
    let length = WRITTEN_HEADER - MAGIC.len() - 4;
    let text = format!(
        "{{'descr': '{descr}', 'fortran_order': False, 'shape': {}, }}",
        tuple(shape)
    );
    let text = format!("{text:<0$}\n", length - 1);
    [
        MAGIC,
        &[1, 0],
        &(length as u16).to_le_bytes(),
        text.as_bytes(),
    ]
    .concat()
}

/// A shape as Python writes it.
pub fn tuple(shape: &[u64]) -> String {
    let lengths: Vec<_> = shape.iter().map(u64::to_string).collect();
    format!(
        "({}{})",
        lengths.join(", "),
        if shape.len() == 1 { "," } else { "" }
    )
}
