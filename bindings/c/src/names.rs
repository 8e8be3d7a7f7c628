//! The library's names, as C strings that live for ever.

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::LazyLock;

use pairsieve::oracle::Line;
use pairsieve::{Backend, Engine, Sieve};

use crate::caller::Caller;
use crate::status::Result;

pub const LINE_REMOVED: u32 = 0;
pub const LINE_WORLD: u32 = 1;
pub const LINE_BODY: u32 = 2;
pub const LINE_STATIC: u32 = 3;
pub const LINE_EXCLUDED: u32 = 4;
pub const LINE_GROUP: u32 = 5;
pub const LINE_MASKS: u32 = 6;
pub const LINE_LAYERS: u32 = 7;
pub const LINE_FORCED: u32 = 8;

// A line's number is its discriminant, which C callers have compiled in.
const _: () = assert!(
    Line::Removed as u32 == LINE_REMOVED
        && Line::World as u32 == LINE_WORLD
        && Line::Body as u32 == LINE_BODY
        && Line::Static as u32 == LINE_STATIC
        && Line::Excluded as u32 == LINE_EXCLUDED
        && Line::Group as u32 == LINE_GROUP
        && Line::Masks as u32 == LINE_MASKS
        && Line::Layers as u32 == LINE_LAYERS
        && Line::Forced as u32 == LINE_FORCED
        && Line::ALL.len() == LINE_FORCED as usize + 1
);

type Names = LazyLock<Vec<CString>>;

static ENGINES: Names = Names::new(|| c_strings(Engine::ALL.iter().map(|engine| engine.name())));
static BACKENDS: Names = Names::new(|| c_strings(Backend::available().map(Backend::name)));
static LINES: Names = Names::new(|| c_strings(Line::ALL.iter().map(|line| line.name())));

fn c_strings(names: impl Iterator<Item = &'static str>) -> Vec<CString> {
    names
        .map(|name| CString::new(name).unwrap_or_default())
        .collect()
}

fn pointer(name: Option<&'static CString>) -> *const c_char {
    name.map_or(ptr::null(), |name| name.as_ptr())
}

pub(crate) fn of_backend(backend: Backend) -> *const c_char {
    pointer(
        BACKENDS
            .iter()
            .find(|name| name.as_bytes() == backend.name().as_bytes()),
    )
}

/// `with_backend` would take a handle with it when it refuses, so an empty sieve asks first.
pub(crate) fn available_backend(caller: &Caller, name: *const c_char) -> Result<Backend> {
    let backend = caller.text("name", name)?.parse()?;
    Ok(Sieve::serial().with_backend(backend)?.backend())
}

#[unsafe(no_mangle)]
pub extern "C" fn pairsieve_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn pairsieve_engine_name(engine: u32) -> *const c_char {
    pointer(ENGINES.get(engine as usize))
}

#[unsafe(no_mangle)]
pub extern "C" fn pairsieve_backend_name(backend: u32) -> *const c_char {
    pointer(BACKENDS.get(backend as usize))
}

#[unsafe(no_mangle)]
pub extern "C" fn pairsieve_line_name(line: u32) -> *const c_char {
    pointer(LINES.get(line as usize))
}
