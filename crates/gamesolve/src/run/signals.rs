//! Ctrl-C, and the other signals that ask a program to stop.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::{SigId, consts, flag, low_level};

static RUNNING: AtomicUsize = AtomicUsize::new(0);
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The signals to stop on. One that was ignored at the start, as under `nohup`, stays ignored.
static STOPPING: LazyLock<Vec<c_int>> = LazyLock::new(|| {
    let mut signals = vec![consts::SIGINT, consts::SIGTERM];
    #[cfg(unix)]
    {
        signals.push(consts::SIGHUP);
        // If SIGCHLD is inherited as ignored, the system discards each child's exit status.
        let _ = flag::register(consts::SIGCHLD, Arc::default());
        // With a handler, a write past `ulimit -f` fails, and does not kill the process.
        let _ = flag::register(consts::SIGXFSZ, Arc::default());
    }
    signals.retain(|&signal| disposition(signal) != Disposition::Ignored);
    // A handler cannot be taken back, so between commands it does what the signal would have done.
    for &signal in signals.iter().filter(|&&signal| disposition(signal) == Disposition::Default) {
        let _ = flag::register_conditional_default(signal, Arc::clone(&IS_IDLE));
    }
    signals
});

#[derive(PartialEq, Eq)]
enum Disposition {
    Default,
    Ignored,
    #[cfg(unix)]
    Handled,
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe wrapper asks for a signal's action without changing it")]
fn disposition(signal: c_int) -> Disposition {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills it in.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action
    };
    match action.sa_sigaction {
        libc::SIG_DFL => Disposition::Default,
        libc::SIG_IGN => Disposition::Ignored,
        _ => Disposition::Handled,
    }
}

#[cfg(not(unix))]
fn disposition(_: c_int) -> Disposition {
    Disposition::Default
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
