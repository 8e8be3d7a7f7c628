//! The WebAssembly module of the npm package. Its only caller is `src/module.ts`.
//!
//! Arrays cross in numbered buffers that the module owns, so no pointer ever comes in. A call returns
//! a number, or -1 with a message as its first output.

mod matter;
mod memory;
mod search;
mod store;
mod table;
mod tracker;

use std::cell::RefCell;
use std::error::Error;

use bytemuck::Pod;
use pairsieve::Finder;

use store::{Store, Table};
use tracker::Tracker;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Bytes that are aligned for any number.
#[derive(Default)]
struct Buffer {
    words: Vec<u64>,
    len: usize,
}

impl Buffer {
    fn resize(&mut self, len: usize) -> Result<&mut [u8]> {
        let words = len.div_ceil(8).max(self.words.len());
        memory::reserve(&mut self.words, words, "an argument or a result")?;
        self.words.resize(words, 0);
        self.len = len;
        Ok(&mut bytemuck::cast_slice_mut(&mut self.words)[..len])
    }

    fn items<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&bytemuck::cast_slice::<_, u8>(&self.words)[..self.len])
    }

    /// Room for `len` items of any value.
    fn room<T: Pod>(&mut self, len: usize) -> Result<&mut [T]> {
        let bytes = len.saturating_mul(size_of::<T>());
        Ok(bytemuck::cast_slice_mut(self.resize(bytes)?))
    }

    fn fill<T: Pod>(&mut self, items: &[T]) -> Result<()> {
        self.room(items.len())?.copy_from_slice(items);
        Ok(())
    }
}

struct State {
    inputs: [Buffer; 12],
    outputs: [Buffer; 3],
    tables: Store<Table>,
    trackers: Store<Tracker>,
    finder: Finder,
    pairs: Vec<[u32; 2]>,
    entries: Vec<f64>,
    detector: matter::Detector,
}

impl State {
    fn new() -> Self {
        Self {
            inputs: Default::default(),
            outputs: Default::default(),
            tables: Store::new("the table"),
            trackers: Store::new("the tracker"),
            finder: Finder::serial(),
            pairs: Vec::new(),
            entries: Vec::new(),
            detector: matter::Detector::default(),
        }
    }

    #[inline(never)]
    fn leaked() -> &'static RefCell<Self> {
        Box::leak(Box::new(RefCell::new(Self::new())))
    }

    #[inline(never)]
    fn fail(&mut self, error: Box<dyn Error>) -> f64 {
        // The scratch space of a call that failed may hold all the memory there is.
        Self {
            tables: self.tables,
            trackers: self.trackers,
            ..
        } = std::mem::replace(self, Self::new());
        _ = self.outputs[0].fill(error.to_string().as_bytes());
        -1.0
    }
}

thread_local! {
    // Behind a reference, or each export would have its own copy of the code that makes and drops it.
    static STATE: &'static RefCell<State> = State::leaked();
}

fn call(work: impl FnOnce(&mut State) -> Result<usize>) -> f64 {
    let state = &mut *STATE.with(|&state| state).borrow_mut();
    match work(state) {
        Ok(number) => number as f64,
        Err(error) => state.fail(error),
    }
}

/// Makes input `slot` as long as `bytes`, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn input(slot: usize, bytes: usize) -> f64 {
    call(|state| {
        Ok(state.inputs[slot]
            .resize(bytes)?
            .as_mut_ptr()
            .expose_provenance())
    })
}

#[unsafe(no_mangle)]
extern "C" fn output_address(slot: usize) -> f64 {
    call(|state| Ok(state.outputs[slot].words.as_ptr().expose_provenance()))
}

#[unsafe(no_mangle)]
extern "C" fn output_bytes(slot: usize) -> f64 {
    call(|state| Ok(state.outputs[slot].len))
}
