//! NumPy's `.npy` format.

mod elements;
mod header;
mod integer;

pub use elements::{Elements, MORE_DATA};
pub use header::{MAGIC, descr, header, read_header, tuple};
pub use integer::Integer;
