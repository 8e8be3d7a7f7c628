//! Removes unfinished files when a signal ends the program.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The files to remove. Hold the guard while one is created or renamed, so that a signal waits for it.
pub fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes them at once, for a program that must end where it stands.
pub fn discard_drafts() {
    if let Ok(drafts) = DRAFTS.try_lock() {
        remove(&drafts);
    }
}

/// A failure cannot be mended at this point, and must not keep the program alive.
fn remove(drafts: &[PathBuf]) {
    drafts
        .iter()
        .for_each(|draft| _ = std::fs::remove_file(draft));
}

/// Starts to watch for signals, once.
#[cfg(unix)]
pub fn watch() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    use std::sync::atomic::{AtomicBool, Ordering};

    static WATCHING: AtomicBool = AtomicBool::new(false);
    if WATCHING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ];
    let mut signals =
        signal_hook::iterator::Signals::new(fatal.iter().filter(|&&signal| !is_ignored(signal)))?;
    std::thread::Builder::new().spawn(move || {
        // Once SIGXFSZ is caught, a write past the limit on file size fails like one to a full disk.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let drafts = drafts();
            remove(&drafts);
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn watch() -> io::Result<()> {
    Ok(())
}

/// Whether the parent, such as `nohup`, has asked that `signal` do nothing.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
