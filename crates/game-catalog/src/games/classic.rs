//! The classic coin lines.

use coins::cooperative::{self, Cooperative};
use coins::last_coin::{self, LastCoin};
use coins::take_ends::{self, Parity, TakeEnds};
use coins::take_left::{self, TakeLeft};
use coins::{End, Span};
use game_core::Abilities;
use heap_games::Sequence;
use heap_games::subtraction::Subtraction;

use super::labels;
use super::patterns::Builtin;
use crate::{Description, text};

pub(super) fn last_coin() -> Description<LastCoin> {
    let about = "Take one or two equal coins; whoever takes the last one wins";
    Description::new("last-coin", about, |coins, _| Ok(LastCoin::new(coins)))
        .alias("coins1")
        .sequence(|_, limits| Ok(Sequence::new(&Subtraction::new([1, 2])?, limits)))
        .solver("formula", last_coin::formula)
        .sweep()
        .tabulate()
        .table()
        .patterns(Builtin, Abilities::empty(), None)
        .axes(["coins"])
        .move_name(|_, take| format!("take {take}"))
        .move_detail(|_, left, take| format!("leaving {}", left - take))
        .position_name(|_, &left| text::count(left, "coin"))
}

pub(super) fn take_left() -> Description<TakeLeft> {
    Description::new("take-left", "Take one or two coins from the left", |coins, _| {
        Ok(TakeLeft::new(coins)?)
    })
    .alias("coins2")
    .solver("dp-margin", take_left::dp_margin)
    .sweep()
    .tabulate()
    .axes(["gone"])
    .solver("dp-lookahead", take_left::dp_lookahead)
    .table()
    .total(|game| labels::total(game.coins()))
    .move_name(|_, take| format!("take {take}"))
    .move_detail(|game, &gone, take| labels::taken(game.coins(), gone..gone + take))
    .position_name(|game, &gone| labels::row(&game.coins()[gone..]))
}

fn end_taken(coins: &[i64], span: Span, end: End) -> String {
    labels::taken(coins, span.place(end)..span.place(end) + 1)
}

pub(super) fn take_ends() -> Description<TakeEnds> {
    Description::new("take-ends", "Take one coin from either end", |coins, _| {
        Ok(TakeEnds::new(coins)?)
    })
    .alias("coins3")
    .solver("linear", take_ends::linear)
    .solver("dp-simd", take_ends::dp_simd)
    .engine("sweep", take_ends::sweep)
    .solver("dp-row", take_ends::dp_row)
    .grid_engine("tabulate", take_ends::tabulate)
    .coordinates(|_, &span| labels::ends(span))
    .axes(labels::ENDS)
    .position_at(|game, ends| labels::span(game.coins(), ends))
    .solver("dp-margin", take_ends::dp_margin)
    .solver("dp-sums", take_ends::dp_sums)
    .solver("dp-lookahead", take_ends::dp_lookahead)
    .table()
    .total(|game| labels::total(game.coins()))
    .figure(
        "parity_guarantee",
        "Taking only the odd places, or only the even ones, guarantees",
        |game| Parity::of(game).map(Parity::guarantee),
    )
    .move_name(|_, end| end.to_string())
    .move_detail(|game, &span, &end| end_taken(game.coins(), span, end))
    .position_name(|game, span| labels::row(&game.coins()[span.range()]))
}

pub(super) fn cooperative() -> Description<Cooperative> {
    let about = "As take-ends, but the opponent takes the end that the first player wants";
    Description::new("cooperative", about, |coins, _| Ok(Cooperative::new(coins)?))
        .solver("dp", cooperative::dp)
        .engine("sweep", cooperative::sweep)
        .grid_engine("tabulate", cooperative::tabulate)
        .table()
        .coordinates(|_, &span| labels::ends(span))
        .axes(labels::ENDS)
        .position_at(|game, ends| labels::span(game.coins(), ends))
        .total(|game| labels::total(game.coins()))
        .taker(Cooperative::taker)
        .move_name(|_, end| end.to_string())
        .move_detail(|game, &span, &end| end_taken(game.coins(), span, end))
        .position_name(|game, span| labels::row(&game.coins()[span.range()]))
}
