//! Notices a machine that was busy while it was measured.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

use pairsieve_workloads::quantile;
use serde::{Deserialize, Serialize};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Other programs may keep this many cores busy, or a twentieth of a large machine's.
const QUIET_CORES: f64 = 0.2;

/// The probe's time may vary by this much.
const QUIET_DRIFT: f64 = 0.1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Noise {
    /// How many cores other programs kept busy, on average.
    pub other_cores: f64,
    /// How much slower a fixed loop ran in the slow tenth of the run than in the fast tenth.
    pub drift: f64,
    pub busy: bool,
}

impl fmt::Display for Noise {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (cores, percent) = (self.other_cores, 100.0 * self.drift);
        write!(
            out,
            "other programs used {cores:.1} cores, and a fixed loop's time varied by {percent:.0}%"
        )
    }
}

/// Watches a run. The system reports other programs; only a probe shows other tenants, or a changing clock.
pub struct Watch {
    system: System,
    started: Instant,
    own_seconds: f64,
    table: Vec<u32>,
    probes: Vec<f64>,
}

impl Watch {
    pub fn start() -> Self {
        let mut system = System::new();
        let own_seconds = refresh(&mut system);
        Self {
            system,
            started: Instant::now(),
            own_seconds,
            table: vec![1; 1 << 16],
            probes: Vec::new(),
        }
    }

    /// Times look-ups in a table that fits a core's own cache, for about a millisecond.
    pub fn probe(&mut self) {
        let times = [(); 5].map(|()| {
            let (table, start) = (black_box(&self.table[..1 << 16]), Instant::now());
            let places = (0..1_u32 << 18).map(|step| step.wrapping_mul(0x9e37_79b9) >> 16);
            black_box(places.fold(0, |sum, place| sum ^ table[place as usize]));
            start.elapsed().as_secs_f64()
        });
        self.probes.push(quantile(&times, 0.5));
    }

    pub fn finish(mut self) -> Noise {
        self.probe();
        let seconds = self.started.elapsed().as_secs_f64();
        let own_cores = (refresh(&mut self.system) - self.own_seconds) / seconds;
        let cores = self.system.cpus().len() as f64;
        let busy_cores = cores * f64::from(self.system.global_cpu_usage()) / 100.0;
        // The system counts in ticks, which are too coarse for a short run.
        let other_cores = if seconds < 0.5 {
            0.0
        } else {
            (busy_cores - own_cores).max(0.0)
        };
        let drift = (quantile(&self.probes, 0.9) / quantile(&self.probes, 0.1) - 1.0).max(0.0);
        let busy = other_cores > QUIET_CORES.max(cores / 20.0) || drift > QUIET_DRIFT;
        Noise {
            other_cores,
            drift,
            busy,
        }
    }
}

/// Reads the counters, and returns the CPU seconds that this process has used.
fn refresh(system: &mut System) -> f64 {
    system.refresh_cpu_usage();
    let Ok(own) = sysinfo::get_current_pid() else {
        return 0.0;
    };
    let times = ProcessRefreshKind::nothing().with_cpu().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, times);
    system
        .process(own)
        .map_or(0.0, |own| own.accumulated_cpu_time() as f64 / 1e3)
}
