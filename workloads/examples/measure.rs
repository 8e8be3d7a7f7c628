//! `pairsieve bench --only PATTERN` without the program's dependencies, for a short edit-and-measure cycle.
//!
//! ```sh
//! cargo run --release -p pairsieve-workloads --example measure -- PATTERN [BACKEND]... [TRACE_DIR]...
//! ```

use std::path::Path;

use anyhow::{Context, Result};
use pairsieve::Backend;
use pairsieve_workloads::{Effort, Lineup, Trace, catalog, select, table};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let pattern = arguments
        .next()
        .context("usage: measure PATTERN [BACKEND]... [TRACE_DIR]...")?;
    let (mut backends, mut traces) = (Vec::new(), Vec::new());
    for argument in arguments {
        match argument.parse::<Backend>() {
            Ok(backend) => backends.push(backend),
            Err(_) => traces.push(Trace::load(Path::new(&argument))?),
        }
    }
    let lineup = Lineup::new(&backends)?;
    print!("{}", table::HEADING);
    for workload in select(catalog(&traces)?, &[pattern])? {
        if let Some(benchmark) = workload.prepare(&lineup)? {
            print!("{}", benchmark.measure(Effort::FULL)?);
        }
    }
    Ok(())
}
