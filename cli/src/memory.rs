//! Ends the program with a message, not an abort, when memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::Mutex;

/// The input that is being read, if any.
static BLAMED: Mutex<String> = Mutex::new(String::new());

/// Until it is dropped, a shortage of memory is put down to one file.
pub struct Blame(String);

pub fn blame(file: String) -> Blame {
    Blame(swap(file + ": "))
}

impl Drop for Blame {
    fn drop(&mut self) {
        swap(std::mem::take(&mut self.0));
    }
}

fn swap(new: String) -> String {
    let blamed = BLAMED.lock();
    blamed.map_or_else(
        |_| String::new(),
        |mut old| std::mem::replace(&mut old, new),
    )
}

/// The system's allocator. Parsers from other crates cannot report a failed allocation themselves.
pub struct Allocator;

// SAFETY: each call is passed on to `System` as it is, and `or_exit` returns what that gave.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Allocates nothing itself.
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        let blamed = BLAMED.try_lock();
        let file = blamed.as_ref().map_or("", |file| file.as_str());
        _ = writeln!(
            io::stderr(),
            "error: {file}out of memory; the data is too large for the memory that this process may use"
        );
        crate::output::discard_drafts();
        std::process::exit(1);
    }
    block
}
