//! A board game with draws and a symmetry, on the command line.
//!
//! `cargo run --release --example connect_four -- solve connect-four 5 5`

mod rules;

use gamesolve::{App, Description, Flag};
use rules::{Board, ConnectFour};

/// The first player's stones are X.
fn draw(game: &ConnectFour, &[own, other]: &Board) -> String {
    let [first, second] =
        if own.count_ones() == other.count_ones() { [own, other] } else { [other, own] };
    let stone = |cell: u64| match (first & cell, second & cell) {
        (0, 0) => ". ",
        (0, _) => "O ",
        _ => "X ",
    };
    let row = |row| (0..game.width).map(|column| stone(game.cell(column, row))).collect::<String>();
    let numbers = (1..=game.width).map(|column| (column % 10).to_string()).collect::<Vec<_>>();
    (0..game.height).rev().map(row).chain([numbers.join(" ")]).collect::<Vec<_>>().join("\n")
}

fn main() -> std::process::ExitCode {
    let about = "On WIDTH by HEIGHT, drop a stone into a column; four in a line win";
    let game = Description::new("connect-four", about, |[width, height]: [u64; 2], flags| {
        Ok(ConnectFour::new(width, height, !flags.get::<bool>("no-symmetry")?)?)
    })
    .example("5 4")
    .on_all_cores()
    .tiers()
    .flag(Flag::switch("no-symmetry", "Count a board and its mirror image apart"))
    .move_name(|_, column| format!("column {}", column + 1))
    .position_name(draw);
    App::new("connect_four").game(game).run()
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use game_core::{Error, Limits, Negamax, Outcome, check_tiered_rules};
    use game_tables::Tiers;

    use super::ConnectFour;

    #[test]
    fn the_rules_are_sound() -> Result<(), Error> {
        for (width, height) in [(4, 3), (1, 40), (2, 8), (9, 1)] {
            check_tiered_rules(&ConnectFour::new(width, height, true).unwrap())?;
        }
        Ok(())
    }

    /// The count is John Tromp's, from his page on Connect Four.
    #[test]
    fn the_published_count_of_positions() -> Result<(), Error> {
        let (game, mut counts) = (ConnectFour::new(5, 4, false).unwrap(), [0; 3]);
        Tiers::new(&game).solve()?.for_each_position(|found| {
            counts[(1 - found.value() as i64) as usize] += 1;
            ControlFlow::Continue(())
        })?;
        assert_eq!(counts.iter().sum::<u64>(), 3_945_711);
        assert_eq!(counts, [1_390_516, 1_303_636, 1_251_559]);
        Ok(())
    }

    /// The results are John Tromp's, from his page on Connect Four.
    #[test]
    fn the_published_winners() -> Result<(), Error> {
        for (width, height, value) in
            [(4, 4, Outcome::Draw), (5, 4, Outcome::Draw), (6, 4, Outcome::Loss)]
        {
            let game = ConnectFour::new(width, height, true).unwrap();
            assert_eq!(Negamax::new(&game).solve()?.value(), value);
        }
        let (game, little) =
            (ConnectFour::new(5, 4, true).unwrap(), Limits::new().memory(256 << 10));
        let refusal = Negamax::new(&game).limits(&little).solve().unwrap_err();
        assert!(refusal.to_string().contains("alpha-beta"), "{refusal}");
        assert_eq!(
            Negamax::new(&game).alpha_beta(true).limits(&little).solve()?.value(),
            Outcome::Draw
        );
        Ok(())
    }
}
