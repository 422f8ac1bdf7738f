//! Ctrl-C, and the other signals that ask a program to stop.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::{SigId, consts, flag, low_level};

static RUNNING: AtomicUsize = AtomicUsize::new(0);
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The signals to stop on. A handler cannot be taken back, so between commands it does what the
/// signal would have done.
static STOPPING: LazyLock<Vec<c_int>> = LazyLock::new(|| {
    let mut signals = vec![consts::SIGINT, consts::SIGTERM];
    #[cfg(unix)]
    {
        // Under nohup, which also takes the terminal away, a run outlives its login.
        let has_terminal = || std::io::IsTerminal::is_terminal(&std::io::stdout());
        if is_listed("SigIgn:", consts::SIGHUP).map_or_else(has_terminal, |ignored| !ignored) {
            signals.push(consts::SIGHUP);
        }
        // If SIGCHLD is inherited as ignored, the system discards each child's exit status.
        let _ = flag::register(consts::SIGCHLD, Arc::default());
    }
    for &signal in &signals {
        if ["SigIgn:", "SigCgt:"].iter().all(|field| is_listed(field, signal) != Some(true)) {
            let _ = flag::register_conditional_default(signal, Arc::clone(&IS_IDLE));
        }
    }
    signals
});

/// Whether Linux lists `signal` as ignored or as caught; `None` on other systems.
fn is_listed(field: &str, signal: c_int) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}

/// Notes the signals that arrive for as long as it lives.
pub(super) struct Watch {
    is_raised: Arc<AtomicBool>,
    handlers: Vec<SigId>,
}

impl Watch {
    pub(super) fn start() -> Self {
        RUNNING.fetch_add(1, Ordering::SeqCst);
        IS_IDLE.store(false, Ordering::SeqCst);
        let is_raised = Arc::default();
        // A signal that cannot be handled ends the program as it always would.
        let register = |&signal: &c_int| flag::register(signal, Arc::clone(&is_raised)).ok();
        Self { handlers: STOPPING.iter().filter_map(register).collect(), is_raised }
    }

    pub(super) fn is_raised(&self) -> bool {
        self.is_raised.load(Ordering::Relaxed)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        for &handler in &self.handlers {
            low_level::unregister(handler);
        }
        IS_IDLE.store(RUNNING.fetch_sub(1, Ordering::SeqCst) == 1, Ordering::SeqCst);
    }
}
