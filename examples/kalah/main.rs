//! A scored board game with extra turns and bounds on its values, on the command line.
//!
//! `cargo run --release --example kalah -- solve kalah 5 4`

mod rules;

use gamesolve::{App, Description};
use rules::{Holes, Kalah};

/// The mover's holes are the lower row, and are sown from left to right.
fn draw(game: &Kalah, [own, other]: &Holes) -> String {
    let row = |seeds: Vec<&u8>| {
        seeds.iter().map(|seeds| format!("{seeds:3}")).collect::<Vec<_>>().concat()
    };
    let (own, other) = (own[..game.holes].iter(), other[..game.holes].iter());
    format!("{}\n{}", row(other.rev().collect()), row(own.collect()))
}

fn main() -> std::process::ExitCode {
    let about = "With HOLES a side and SEEDS in each, sow one hole; the fuller store wins";
    let game = Description::new("kalah", about, |[holes, seeds]: [u64; 2], _| {
        Ok(Kalah::new(holes, seeds)?)
    })
    .example("4 3")
    .on_all_cores()
    .alpha_beta()
    .tiers()
    .total(|game| Some(2 * game.holes as i64 * i64::from(game.seeds)))
    .move_name(|_, hole| format!("hole {}", hole + 1))
    .position_name(draw);
    App::new("kalah").game(game).run()
}

#[cfg(test)]
mod tests {
    use game_core::{Error, Limits, Negamax, check_tiered_rules};
    use game_tables::Tiers;

    use super::Kalah;

    #[test]
    fn the_rules_are_sound() -> Result<(), Error> {
        let game = Kalah::new(3, 3).unwrap();
        assert_eq!(Tiers::new(&game).solve()?.value(), Negamax::new(&game).solve()?.value());
        check_tiered_rules(&game)
    }

    /// The margins are from Irving, Donkers and Uiterwijk, "Solving Kalah". A benchmark has 6 of 4.
    #[test]
    fn the_published_margins() -> Result<(), Error> {
        for (holes, seeds, margin, bytes) in
            [(4, 3, 8, 16 << 10), (5, 3, 8, 1 << 20), (5, 4, 12, 32 << 20)]
        {
            let (game, limits) = (Kalah::new(holes, seeds).unwrap(), Limits::new().memory(bytes));
            let solution = Negamax::new(&game).alpha_beta(true).limits(&limits).solve()?;
            assert_eq!(solution.value(), margin);
            assert!(solution.stats().peak_bytes() <= bytes);
        }
        Ok(())
    }
}
