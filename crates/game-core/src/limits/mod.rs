//! Limits on memory and time, cancelling, progress and statistics.

mod buffer;
mod clock;
mod memory;
mod meter;
mod progress;
mod settings;

pub use buffer::Buffer;
pub use clock::{Cancel, check_limits};
pub use memory::Claim;
pub use meter::Meter;
pub use progress::{Progress, Stats};
pub use settings::Limits;
