//! Failures, as a status code and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pairsieve::Error;

pub type Status = i32;

pub const OK: Status = 0;
pub const BAD_POINTER: Status = 1;
pub const BAD_ARGUMENT: Status = 2;
pub const INDEX_OUT_OF_RANGE: Status = 3;
pub const REMOVED_SHAPE: Status = 4;
pub const OUT_OF_RANGE: Status = 5;
pub const OUTPUT_TOO_SMALL: Status = 6;
pub const BAD_OFFSET: Status = 7;
pub const UNAVAILABLE: Status = 8;
pub const INTERNAL: Status = 9;
pub const BAD_COORDINATE: Status = 10;
pub const TOO_MANY_PAIRS: Status = 11;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

pub(crate) enum Failure {
    /// The library's own error, which counts from 0 until it is [`rebased`](Self::rebased).
    Library(Error),
    Binding(Status, String),
}

impl Failure {
    #[cold]
    pub fn new(status: Status, message: impl Display) -> Self {
        Self::Binding(status, message.to_string())
    }

    /// The same failure with its positions, shapes and axes counting from `base`.
    pub fn rebased(mut self, base: u32) -> Self {
        if let Self::Library(
            Error::IndexOutOfRange {
                position: place, ..
            }
            | Error::BadOffset {
                position: place, ..
            }
            | Error::RemovedShape { index: place, .. }
            | Error::OutOfRange {
                shape: Some(place), ..
            },
        ) = &mut self
        {
            *place += base as usize;
        }
        if let Self::Library(Error::BadCoordinate { shape, axis, .. }) = &mut self {
            *shape += base as usize;
            *axis += base as usize;
        }
        if let Self::Library(Error::BadItem { index, column, .. }) = &mut self {
            *index += base as usize;
            *column = column.map(|column| column + base as usize);
        }
        self
    }

    fn into_parts(self) -> (Status, String) {
        match self {
            Self::Library(error) => (status_of(&error), error.to_string()),
            Self::Binding(status, message) => (status, message),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

fn status_of(error: &Error) -> Status {
    match error {
        Error::IndexOutOfRange { .. } | Error::NoSuchShape { .. } => INDEX_OUT_OF_RANGE,
        Error::RemovedShape { .. } => REMOVED_SHAPE,
        Error::OutOfRange { .. } | Error::TooMany { .. } => OUT_OF_RANGE,
        Error::OutputTooSmall { .. } => OUTPUT_TOO_SMALL,
        Error::BadOffset { .. } => BAD_OFFSET,
        Error::BackendUnavailable { .. }
        | Error::ThreadsUnavailable { .. }
        | Error::OutOfMemory { .. } => UNAVAILABLE,
        Error::BadCoordinate { .. } => BAD_COORDINATE,
        Error::TooManyPairs { .. } => TOO_MANY_PAIRS,
        _ => BAD_ARGUMENT,
    }
}

/// Returns a [`Failure`] with this status and formatted message.
macro_rules! fail {
    ($status:ident, $($message:tt)*) => {
        return Err($crate::status::Failure::new($crate::status::$status, format_args!($($message)*)))
    };
}
pub(crate) use fail;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs `work`, and keeps the message of its failure or panic for this thread.
pub(crate) fn status_from(work: impl FnOnce() -> Result<()>) -> Status {
    let (status, message) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return OK,
        Ok(Err(failure)) => failure.into_parts(),
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(panic.downcast_ref::<&str>().copied());
            (
                INTERNAL,
                format!("a bug in pairsieve: {}", cause.unwrap_or("a panic")),
            )
        }
    };
    // A call from a thread's last destructors finds no place for the message.
    _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message).unwrap_or_default()));
    status
}

#[unsafe(no_mangle)]
pub extern "C" fn pairsieve_last_error() -> *const c_char {
    LAST_ERROR
        .try_with(|last| last.borrow().as_ptr())
        .unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(status_from(|| panic!("planted")), INTERNAL);
        LAST_ERROR.with_borrow(|last| assert_eq!(**last, *c"a bug in pairsieve: planted"));
    }
}
