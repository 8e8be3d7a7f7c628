//! Every command and every form of file, through the binary.

mod bench;
mod cases;
mod columns;
mod command;
mod common;
mod dump;
mod exclusions;
mod explain_and_check;
mod find;
mod find_options;
mod formats;
mod ids;
mod json;
mod layer_column;
mod layers;
#[cfg(target_os = "linux")]
mod load;
mod long_inputs;
mod npy;
mod npz;
mod numbers;
#[cfg(target_os = "linux")]
mod safety;
mod samples;
#[cfg(target_os = "linux")]
mod streaming;
mod tables;
mod text_pairs;
mod xyz;

use common::{Folder, Run};

/// A hits B and C, which miss each other. D and E would hit all, but share a negative group.
const FILTERS: &str = "category,mask,group\n1,6,0\n2,1,0\n4,1,0\n2,7,-8\n2,7,-8\n";
const PAIRS: &str = "0,1\n1,2\n3,4\n2,0\n0,3\n";
const KEPT: &str = "0,1\n2,0\n0,3\n";

/// A folder that holds `filters.csv` and `pairs.txt`.
fn sample() -> Folder {
    Folder::new()
        .with("filters.csv", FILTERS)
        .with("pairs.txt", PAIRS)
}

/// Runs `filter` on files called `filters` and `pairs`.
fn filter(filters: impl AsRef<[u8]>, pairs: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::new().with("filters", filters).with("pairs", pairs);
    folder.run(&format!("filter filters pairs {options}"))
}

/// `text` in each encoding and with each line end that the readers take.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        text.chars()
            .map(|character| u8::try_from(character).unwrap())
            .collect(),
        text.replace('\n', "\r").into(),
        text.replacen('\n', "\r", 2)
            .replacen('\n', "\r\n", 1)
            .into(),
        text.trim_end().into(),
    ]
}

/// How a message shows `text` from `file`, one of the [`encodings`].
fn as_shown(text: &str, file: &[u8]) -> String {
    match str::from_utf8(file).is_ok() || file.contains(&0) {
        true => text.into(),
        false => text.replace('ü', "�FC").replace('é', "�E9"),
    }
}

/// An `.npy` file with `data` under a header of these three entries.
fn npy_file(descr: &str, fortran_order: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran_order { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        data,
    ]
    .concat()
}
