//! The searches that prune, against hand-written ones, on board games.

mod by_hand;
#[path = "../../../examples/connect_four/rules.rs"]
pub(crate) mod connect_four;
pub(crate) mod cram;
mod domineering;
#[path = "../../../examples/kalah/rules.rs"]
mod kalah;
mod unordered;

use connect_four::ConnectFour;
use domineering::Domineering;
use game_core::{Limits, Negamax};
use kalah::Kalah;
use unordered::WinLose;

use crate::workload::{Field, number, on_threads};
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

fn solve(game: &impl WinLose) -> i64 {
    number(game_core::solve(game).expect("there are no limits").value())
}

fn against_memo<G: WinLose>(name: &str, build: fn() -> G) -> Workload {
    Field::new("ordering", name, build).run("solve", solve).run("memo", memo::outcome).finish()
}

fn parts() -> Workload {
    let field = Field::new("parts", "Cram 5x7", || cram::Cram(5, 7)).run("solve", cram::solve);
    #[cfg(feature = "peers")]
    let field = field.run("igs", crate::peers::igs::cram);
    field.finish()
}

fn threads<G: WinLose>(name: &str, build: fn() -> G) -> Workload {
    Field::new("search threads", name, build)
        .run("2 threads", |game| on_threads(2, || solve(game)))
        .run("1 thread", |game| on_threads(1, || solve(game)))
        .finish()
}

pub(crate) fn races() -> Vec<Workload> {
    vec![
        against_memo("Domineering 6x6", || Domineering(6)),
        against_memo("Cram 5x6", || unordered::cram(5, 6)),
        against_memo("Clobber 4x5", || unordered::clobber(4, 5)),
        against_memo("Connect Four 5x5", || unordered::connect_four(5, 5)),
        against_memo("Chomp 10x14", || unordered::chomp::<10>(14)),
        against_memo("Nim 7 7 9 11 13 15", || unordered::nim([7, 7, 9, 11, 13, 15])),
        against_memo("Node Kayles 44", || unordered::node_kayles(44)),
        against_memo("Geography 42", || unordered::geography(42)),
        against_memo("Snort 4x6", || unordered::snort(4, 6)),
        against_memo("two knights 6x7", || unordered::knights(6, 7)),
        against_memo("Notakto 5x5", || unordered::notakto(5, 5)),
        against_memo("Breakthrough 6x3", || unordered::breakthrough(6, 3)),
        connect_four(5, 5),
        connect_four(6, 5),
        kalah(5, 4, 12, 1 << 22),
        kalah(6, 4, 10, 1 << 24),
        parts(),
        threads("Domineering 7x7", || Domineering(7)),
        threads("Connect Four 6x5", || ConnectFour::new(6, 5, true).expect("it is small")),
    ]
}
