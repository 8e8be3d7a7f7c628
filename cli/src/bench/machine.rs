//! The hardware and the build behind a result.

use std::env::consts;
use std::process::Command;
use std::{fmt, fs, thread};

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub os: String,
    pub threads: usize,
    /// Empty where the system does not tell.
    pub caches: Vec<Cache>,
}

#[derive(Serialize, Deserialize)]
pub struct Cache {
    pub level: u32,
    pub bytes: u64,
}

impl Machine {
    pub fn detect() -> Self {
        Self {
            cpu: pairsieve_workloads::cpu_name(),
            os: consts::OS.to_owned(),
            threads: thread::available_parallelism().map_or(1, usize::from),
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
        self.caches
            .iter()
            .try_for_each(|Cache { level, bytes }| match bytes % (1 << 20) {
                0 => write!(out, ", L{level} {} MiB", bytes >> 20),
                _ => write!(out, ", L{level} {} KiB", bytes >> 10),
            })
    }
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
