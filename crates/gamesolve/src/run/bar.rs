//! The progress bar.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use game_catalog::text::grouped;
use game_core::results::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// A progress bar that appears, on a terminal only, once a job has run for a second.
pub(crate) struct Bar {
    started: Instant,
    label: Mutex<String>,
    shown: Mutex<Option<ProgressBar>>,
}

impl Bar {
    pub(super) fn new() -> Self {
        Self { started: Instant::now(), label: Mutex::default(), shown: Mutex::default() }
    }

    /// Names the work that the bar shows from now on.
    pub(crate) fn label(&self, label: &str) {
        if let Ok(mut current) = self.label.lock() {
            label.clone_into(&mut current);
        }
    }

    pub(crate) fn show(&self, progress: &Progress) {
        if let Some((name, number)) = progress.stage() {
            self.label(&format!("{name} {number}"));
        }
        self.show_count(progress.done(), progress.total());
    }

    pub(crate) fn show_count(&self, done: u64, total: Option<u64>) {
        if self.started.elapsed() < Duration::from_secs(1) {
            return;
        }
        let (Ok(label), Ok(mut shown)) = (self.label.lock(), self.shown.lock()) else { return };
        let total = total.filter(|&total| done <= total);
        let template = match total {
            Some(_) => "{prefix} [{bar:30}] {percent}% {msg}",
            None => "{prefix} {spinner} {msg}",
        };
        let Ok(style) = ProgressStyle::with_template(template) else { return };
        let bar = shown.get_or_insert_with(|| ProgressBar::new(0));
        bar.set_style(style.progress_chars("=> "));
        bar.update(|state| {
            state.set_len(total.unwrap_or(done));
            state.set_pos(done);
        });
        bar.set_prefix(label.clone());
        let count = if done > 0 { format!("{}, ", grouped(done)) } else { String::new() };
        bar.set_message(format!("{count}{} s", self.started.elapsed().as_secs()));
    }

    pub(crate) fn clear(&self) {
        if let Some(bar) = self.shown.lock().ok().and_then(|mut shown| shown.take()) {
            bar.finish_and_clear();
        }
    }
}
