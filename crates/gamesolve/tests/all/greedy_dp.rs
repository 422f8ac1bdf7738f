//! The memory limit holds for a plugged-in DP that knows nothing of it.
//!
//! It is the whole process that is measured, so this test has one to itself.

use std::process::ExitCode;
use std::time::Duration;

use coins::take_left::TakeLeft;
use gamesolve::{App, Description};

#[test]
fn a_dp_is_stopped_at_the_memory_limit() {
    let game = Description::new("row", "", |coins, _| Ok(TakeLeft::new(coins)?)).dp("dp", |_| {
        let rows = (0..200).map(|_| {
            std::thread::sleep(Duration::from_millis(5));
            vec![1_u8; 1 << 20]
        });
        std::hint::black_box(rows.collect::<Vec<_>>()).len() as i64
    });
    let arguments = "solve row 200 --print margin --memory-limit 10MiB".split(' ');
    assert_eq!(App::new("mine").game(game).run_with(arguments), ExitCode::from(3));
}
