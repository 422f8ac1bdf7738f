//! `Negamax` against a hand-written memo and the published crates.

use coins::take_ends::TakeEnds;
use coins::take_left::TakeLeft;
use game_core::{Game, Negamax};
use heap_games::{Heaps, chomp, nim};

use crate::packed::{Chomp, Nim, Packed, Successors};
use crate::workload::Field;
use crate::{Workload, memo, random_coins};

fn field<G: Game + 'static>(name: &str, build: impl Fn() -> G + 'static) -> Field<G> {
    Field::new("hashed", name, build)
        .solver("negamax", |game, limits| Negamax::new(game).limits(limits).solve())
}

fn impartial<S: Successors>(name: &str, numbers: &'static [u64]) -> Workload {
    let field = field(name, || Packed::<S>::new(numbers)).run("memo", memo::outcome);
    #[cfg(feature = "peers")]
    let field = crate::peers::on_impartial(field);
    field.finish()
}

fn take_ends(coins: usize) -> Workload {
    let build = move || TakeEnds::new(random_coins(coins)).expect("the coins are small");
    let field = field(&format!("take-ends {coins}"), build).run("memo", memo::margin);
    #[cfg(feature = "peers")]
    let field = crate::peers::on_take_ends(field, coins);
    field.finish()
}

fn take_left() -> Workload {
    let build = || TakeLeft::new(random_coins(1_000_000)).expect("the coins are small");
    let field = field("take-left 1000000", build).run("memo", memo::margin);
    #[cfg(feature = "peers")]
    let field = crate::peers::on_long_row(field);
    field.finish()
}

pub(crate) fn races() -> Vec<Workload> {
    vec![
        take_ends(30),
        take_ends(2000),
        take_left(),
        impartial::<Nim>("packed nim 7 9 11 13 15", &[7, 9, 11, 13, 15]),
        impartial::<Nim>("packed nim 7 7 9 11 13 15", &[7, 7, 9, 11, 13, 15]),
        impartial::<Chomp>("packed chomp 8x10", &[10; 8]),
        impartial::<Chomp>("packed chomp 10x12", &[12; 10]),
        field("nim 7 7 9 11 13 15", || Heaps::new(nim::Nim, vec![7, 7, 9, 11, 13, 15]))
            .run("memo", memo::outcome)
            .finish(),
        field("chomp 10x12", || chomp::Chomp::new(10, 12).expect("it is small"))
            .run("memo", memo::outcome)
            .finish(),
    ]
}
