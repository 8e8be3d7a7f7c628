//! The hardware and the build behind a result.

use std::collections::HashSet;
use std::env::consts;
use std::process::Command;
use std::{fmt, fs, thread};

use serde::{Deserialize, Serialize};
use sysinfo::System;

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub os: String,
    pub threads: usize,
    /// The physical cores that those threads run on, and whether some threads are siblings on one core.
    pub cores: Option<usize>,
    pub has_siblings: Option<bool>,
    /// Empty where the system does not tell.
    pub caches: Vec<Cache>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cache {
    pub level: u32,
    pub bytes: u64,
}

impl Machine {
    pub fn detect() -> Self {
        let threads = thread::available_parallelism().map_or(1, usize::from);
        let (cores, cpus) = linux_cores()
            .map_or((System::physical_core_count(), threads), |(cores, cpus)| {
                (Some(cores), cpus)
            });
        Self {
            cores: cores.map(|cores| cores.min(threads)),
            has_siblings: cores.map(|cores| cores < cpus),
            cpu: pairsieve_workloads::cpu_name(),
            os: consts::OS.to_owned(),
            threads,
            caches: (0..8)
                .filter_map(linux_cache)
                .chain((1..).zip(["l1d", "l2", "l3"]).filter_map(apple_cache))
                .collect(),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}, {} thread{}",
            self.cpu,
            self.threads,
            if self.threads == 1 { "" } else { "s" }
        )?;
        match (self.cores, self.has_siblings) {
            (Some(cores), Some(true)) => write!(
                out,
                " on {cores} shared core{}",
                if cores == 1 { "" } else { "s" }
            )?,
            (Some(_), Some(false)) => write!(out, ", no siblings")?,
            _ => {}
        }
        self.caches
            .iter()
            .try_for_each(|Cache { level, bytes }| match bytes % (1 << 20) {
                0 => write!(out, ", L{level} {} MiB", bytes >> 20),
                _ => write!(out, ", L{level} {} KiB", bytes >> 10),
            })
    }
}

/// The physical cores and the logical CPUs that this process may run on, which a batch system often limits.
fn linux_cores() -> Option<(usize, usize)> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let allowed = status
        .lines()
        .find_map(|line| line.strip_prefix("Cpus_allowed_list:"))?;
    let mut siblings = Vec::new();
    for range in allowed.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        for cpu in first.parse::<u32>().ok()?..=last.parse().ok()? {
            let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
            siblings.extend(fs::read_to_string(path));
        }
    }
    let cores = HashSet::<_>::from_iter(&siblings).len();
    (cores > 0).then_some((cores, siblings.len()))
}

fn linux_cache(index: u32) -> Option<Cache> {
    let read = |name| {
        fs::read_to_string(format!(
            "/sys/devices/system/cpu/cpu0/cache/index{index}/{name}"
        ))
        .ok()
    };
    let kibibytes: u64 = read("size")?.trim().strip_suffix('K')?.parse().ok()?;
    let cache = Cache {
        level: read("level")?.trim().parse().ok()?,
        bytes: kibibytes << 10,
    };
    (read("type")?.trim() != "Instruction").then_some(cache)
}

fn apple_cache((level, name): (u32, &str)) -> Option<Cache> {
    Some(Cache {
        level,
        bytes: sysctl(&format!("hw.{name}cachesize"))?.parse().ok()?,
    })
}

fn sysctl(name: &str) -> Option<String> {
    let output = cfg!(target_os = "macos")
        .then(|| Command::new("sysctl").args(["-n", name]).output())?
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

#[derive(Serialize, Deserialize)]
pub struct Build {
    pub pairsieve: String,
    pub compiler: String,
    pub target: String,
    pub target_features: String,
    pub opt_level: String,
    pub flags: String,
}

impl Build {
    pub fn this() -> Self {
        Self {
            pairsieve: env!("CARGO_PKG_VERSION").to_owned(),
            compiler: env!("BUILD_COMPILER").to_owned(),
            target: env!("BUILD_TARGET").to_owned(),
            target_features: env!("BUILD_TARGET_FEATURES").to_owned(),
            opt_level: env!("BUILD_OPT_LEVEL").to_owned(),
            flags: env!("BUILD_FLAGS").to_owned(),
        }
    }
}

impl fmt::Display for Build {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            pairsieve,
            target,
            opt_level,
            ..
        } = self;
        let compiler = self.compiler.split(" (").next().unwrap_or_default();
        let flags = if self.flags.is_empty() {
            "no flags"
        } else {
            &self.flags
        };
        write!(
            out,
            "pairsieve {pairsieve}, {compiler}, {target}, opt-level {opt_level}, {flags}"
        )
    }
}
