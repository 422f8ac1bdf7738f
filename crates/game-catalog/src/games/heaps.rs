//! The heap games.

use game_core::planning::Method;
use game_core::{Abilities, Game};
use heap_games::chomp::Chomp;
use heap_games::grundys_game::GrundysGame;
use heap_games::nim::{self, Nim};
use heap_games::octal::Octal;
use heap_games::subtraction::Subtraction;
use heap_games::wythoff::{self, Wythoff};
use heap_games::{AnyRule, Heaps, Sequence};

use super::labels::{heap_move_name, wythoff_move_name};
use super::patterns::{Builtin, OfHeaps};
use super::takes::TakeSet;
use crate::{BuildError, Description, Flag, Flags, text};

fn set(flags: &Flags) -> Result<AnyRule, BuildError> {
    Ok(AnyRule::new(match flags.get("set")? {
        TakeSet::Ranges(ranges) => Subtraction::ranges(ranges)?,
        TakeSet::Squares => Subtraction::squares(),
        TakeSet::Primes => Subtraction::primes(),
    }))
}

fn on_heaps(
    name: &str,
    about: &str,
    rule: fn(&Flags) -> Result<AnyRule, BuildError>,
) -> Description<Heaps<AnyRule>> {
    Description::new(name, about, move |heaps, flags| {
        Ok(Heaps::new(rule(flags)?, heaps).misere(flags.get("misere")?))
    })
    .flag(Flag::switch("misere", "The player who cannot move wins"))
    // The game's own heaps, the start, and the position after a move.
    .footprint(|heaps, _| 3 * 8 * heaps)
    .sequence(move |flags, limits| {
        let rule = &rule(flags)?;
        Ok(if flags.get("misere")? {
            Sequence::misere(rule, limits)?
        } else {
            Sequence::new(rule, limits)
        })
    })
    .shares_solutions()
    .axes(["heap 1", "heap 2"])
    .coordinates(|_, heaps| heaps.iter().map(|&heap| heap.into()).collect())
    .position_at(|_, heaps| heaps.iter().map(|&heap| heap.try_into().ok()).collect())
    .move_name(|_, mv| heap_move_name(mv.heap(), &mv.taken(), &mv.parts()))
    .move_detail(|game, heaps, mv| {
        format!("leaving {}", text::abridged(game.play(heaps, mv).next(), 10, " "))
    })
    .position_name(|_, heaps| text::abridged(heaps, 30, " "))
}

pub(super) fn nim() -> Description<Heaps<AnyRule>> {
    on_heaps("nim", "Take any number from one heap", |_| Ok(AnyRule::new(Nim)))
        .solver("xor", nim::xor)
        .patterns(OfHeaps { is_nim: true }, Abilities::empty(), None)
}

pub(super) fn subtraction() -> Description<Heaps<AnyRule>> {
    on_heaps("subtraction", "Take a number in a set from one heap", set)
        .example("--set 1,3,4 10")
        .flag(Flag::value("set", "The takes: a list 1,3,4, a range 1..3, squares or primes"))
        .solver("grundy", heap_games::grundy)
        .solver("outcomes", heap_games::outcomes)
        .patterns(OfHeaps { is_nim: false }, Abilities::empty(), Some(Method::Proof))
}

pub(super) fn octal() -> Description<Heaps<AnyRule>> {
    let code = "The octal code, such as 0.77; digit k adds 1, 2 and 4 if taking k may leave no heap, one and two";
    on_heaps(
        "octal",
        "Take from one heap, and perhaps split it, as an octal code allows",
        |flags| Ok(AnyRule::new(flags.get::<Octal>("code")?)),
    )
    .example("--code 0.77 5")
    .flag(Flag::value("code", code))
    .solver("grundy", heap_games::grundy)
    .solver("outcomes", heap_games::outcomes)
    .patterns(OfHeaps { is_nim: false }, Abilities::empty(), Some(Method::Proof))
}

pub(super) fn grundys_game() -> Description<Heaps<AnyRule>> {
    on_heaps("grundys-game", "Split one heap into two unequal ones", |_| {
        Ok(AnyRule::new(GrundysGame))
    })
    .example("8")
    .solver("grundy", heap_games::grundy)
    .patterns(OfHeaps { is_nim: false }, Abilities::empty(), None)
}

pub(super) fn wythoff() -> Description<Wythoff> {
    Description::new(
        "wythoff",
        "Take any number from one of two heaps, or the same from both",
        |heaps, _| Ok(Wythoff::new(heaps)),
    )
    .solver("golden-ratio", wythoff::golden_ratio)
    .tabulate()
    .axes(["heap 1", "heap 2"])
    .patterns(Builtin, Abilities::empty(), None)
    .move_name(|_, takes| wythoff_move_name(takes))
    .move_detail(|_, [x, y], takes| format!("leaving {} {}", x - takes[0], y - takes[1]))
    .position_name(|_, [x, y]| format!("{x} {y}"))
}

pub(super) fn chomp() -> Description<Chomp> {
    let about =
        "On ROWS by COLUMNS, eat a cell with all below and right of it; the corner is poison";
    Description::new("chomp", about, |[rows, columns]: [u64; 2], _| Ok(Chomp::new(rows, columns)?))
        .example("2 3")
        .tiers()
        .coordinates(|_, rows| rows.iter().map(|&len| len.into()).collect())
        .position_at(|game, rows| {
            let rows: Box<[u16]> =
                rows.iter().map(|&len| len.try_into().ok()).collect::<Option<_>>()?;
            let whole = game.start();
            (rows.len() == whole.len()
                && (1..=whole[0]).contains(&rows[0])
                && rows.iter().rev().is_sorted())
            .then_some(rows)
        })
        .move_name(|_, [row, column]| format!("row {} column {}", row + 1, column + 1))
        .position_line(|_, rows| text::joined(rows.iter().filter(|&&len| len > 0), " "))
        .position_name(|_, rows| {
            let drawn = rows
                .iter()
                .filter(|&&len| len > 0)
                .map(|&len| format!("{:1$}", "#".repeat(len.into()), rows[0].into()));
            text::joined(drawn, "\n").replacen('#', "X", 1)
        })
}
