//! The searches that prune, against hand-written ones, on board games.

mod by_hand;
#[path = "../../../examples/connect_four/rules.rs"]
pub(crate) mod connect_four;
mod domineering;
#[path = "../../../examples/kalah/rules.rs"]
mod kalah;

use connect_four::ConnectFour;
use domineering::Domineering;
use game_core::{Limits, Negamax};
use kalah::Kalah;

use crate::workload::Field;
use crate::{Workload, memo};

const SECTION: &str = "boards";
const KALAH_BYTES: u64 = 256 << 20;

fn connect_four(width: u64, height: u64) -> Workload {
    let build = move || ConnectFour::new(width, height, true).expect("it is small");
    Field::new(SECTION, format!("connect four {width}x{height}"), build)
        .solver("negamax", |game, limits| Negamax::new(game).limits(limits).solve())
        .run("by hand", by_hand::alpha_beta)
        .finish()
}

/// The `margin` is from Irving, Donkers and Uiterwijk, "Solving Kalah". The hand-written table has
/// `slots` of 15 bytes: as many as it needs, or as fit.
fn kalah(holes: u64, seeds: u64, margin: i32, slots: usize) -> Workload {
    let build = move || Kalah::new(holes, seeds).expect("it is small");
    Field::new(SECTION, format!("kalah {holes}x{seeds}"), build)
        .run("alpha-beta", move |game| {
            let engine =
                Negamax::new(game).alpha_beta(true).limits(&Limits::new().memory(KALAH_BYTES));
            assert_eq!(engine.solve().expect("it replaces entries").value(), margin);
            i64::from(margin)
        })
        .run("by hand", move |game| by_hand::null_windows(game, slots))
        .finish()
}

pub(crate) fn races() -> Vec<Workload> {
    vec![
        connect_four(5, 5),
        connect_four(6, 5),
        kalah(5, 4, 12, 1 << 22),
        kalah(6, 4, 10, 1 << 24),
        Field::new(SECTION, "domineering 6x6", || Domineering(6))
            .solver("negamax", |game, limits| Negamax::new(game).limits(limits).solve())
            .run("memo", memo::outcome)
            .finish(),
    ]
}
