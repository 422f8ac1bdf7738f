//! The coin games whose rules or shape come from flags.

use std::str::FromStr;

use coins::circle::{self, Circle, Move};
use coins::line::{self, Ends, Line, Pay, Recall, Rules};
use coins::piles::{self, Pile, Piles};
use coins::{End, Span};
use game_core::{Game, Player, Point};

use super::labels;
use super::takes::LineTakes;
use crate::{BuildError, Description, Flag, FlagError, Flags, text};

fn line_rules(flags: &Flags) -> Result<Rules, BuildError> {
    let LineTakes(takes) = flags.get("take")?;
    let ends = match flags.get::<String>("ends")?.as_str() {
        "either" => Ends::Either,
        "own" => Ends::Own,
        _ => Ends::Left,
    };
    let pay = match flags.get::<String>("pay")?.as_str() {
        "remaining" => Pay::Remaining,
        "removed" => Pay::Removed,
        _ => Pay::Taken,
    };
    let recall =
        if flags.get::<String>("recall")? == "largest" { Recall::Largest } else { Recall::Last };
    Ok(Rules::new(takes).ends(ends).recall(recall).pay(pay))
}

pub(super) fn line() -> Description<Line> {
    let take =
        "How many coins: a list 1,3,4, a range 1..3, any, squares, or a range in m such as 1..2m";
    Description::new("line", "A row of coins with rules from flags", |coins, flags| {
        Ok(Line::new(coins, line_rules(flags)?)?)
    })
    .example("--take 1..3 1 2 3 6")
    .flag(
        Flag::value(
            "ends",
            "Where to take; own gives the first player the left and the second the right",
        )
        .choices(&["left", "either", "own"])
        .default("left"),
    )
    .flag(Flag::value("take", take).default("1"))
    .flag(
        Flag::value("recall", "Which take m is; it starts at 1")
            .choices(&["last", "largest"])
            .default("last"),
    )
    .flag(
        Flag::value("pay", "Which coins a take scores")
            .choices(&["taken", "remaining", "removed"])
            .default("taken"),
    )
    .footprint(|coins, _| 2 * 8 * coins)
    .solver("dp-window", line::dp_window)
    .solver("dp-doubling", line::dp_doubling)
    .solver("dp-any", line::dp_any)
    .solver("dp-own", line::dp_own)
    .candidates(line::sweeps())
    .grid_engine("tabulate", line::tabulate)
    .table()
    .axes(labels::ENDS)
    .further_axes(|game| {
        let start = game.start();
        start.recalled().map(|_| "m").into_iter().chain(start.mover().map(|_| "mover")).collect()
    })
    .coordinates(|_, state| {
        let mover = state.mover().map(|mover| i128::from(mover == Player::Second));
        labels::ends(state.span())
            .into_iter()
            .chain(state.recalled().map(|m| m as i128))
            .chain(mover)
            .collect()
    })
    .position_at(|game, coordinates| {
        let (ends, rest) = coordinates.split_at_checked(2)?;
        let mut rest = rest.iter();
        let start = game.start();
        let recalled = start.recalled().and_then(|_| usize::try_from(*rest.next()?).ok());
        let mover = start.mover().and_then(|_| {
            [Player::First, Player::Second].get(usize::try_from(*rest.next()?).ok()?).copied()
        });
        game.state(labels::span(game.coins(), ends)?, recalled, mover)
            .filter(|_| rest.next().is_none())
    })
    .total(|game| labels::total(game.coins()).filter(|_| game.rules().scores_every_coin_once()))
    .move_name(|_, take| format!("{} {}", take.end(), take.count()))
    .move_detail(|game, state, take| labels::taken(game.coins(), take.places(state.span())))
    .position_name(|game, state| {
        let recalled = state.recalled().map(|m| format!("\nm = {m}"));
        let mover = state.mover().map(|mover| format!("\n{mover} to move"));
        labels::row(&game.coins()[state.span().range()])
            + &recalled.unwrap_or_default()
            + &mover.unwrap_or_default()
    })
}

pub(super) fn circle() -> Description<Circle> {
    Description::new(
        "circle",
        "Take any coin of a ring first, then one from either end",
        |coins, _| Ok(Circle::new(coins)?),
    )
    .footprint(|coins, _| 3 * 8 * coins)
    .solver("halving", circle::halving)
    .solver("dp", circle::dp)
    .table()
    .coordinates(|_, position| position.map(labels::ends).unwrap_or_default())
    .position_at(|game, ends| {
        if ends.is_empty() {
            return Some(None);
        }
        let [start, end] = <[usize; 2]>::from_coordinates(ends)?;
        let len = game.coins().len();
        (start < len && (start..start + len).contains(&end))
            .then(|| Some(Span::new(start, end - start)))
    })
    .total(|game| labels::total(game.coins()))
    .move_name(|_, mv| match mv {
        Move::Open(place) => format!("coin {}", place + 1),
        Move::End(end) => end.to_string(),
    })
    .move_detail(|game, &position, &mv| match (game.place(position, mv), mv) {
        (place, Move::Open(_)) => format!("worth {}", game.coins()[place]),
        (place, Move::End(_)) => labels::taken(game.coins(), place..place + 1),
    })
    .position_name(|game, position| match position {
        None => format!("ring of {}", labels::row(game.coins())),
        Some(arc) => labels::row(game.arc(*arc)),
    })
}

/// A pile as it is dealt, in the game, in the solver, and in the last few positions of a line.
const PILE_BYTES: u64 = 320;

/// The value of a flag of numbers.
pub(super) struct NumberList(pub(super) Vec<i64>);

impl FromStr for NumberList {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        list.split_whitespace().map(text::parse_integer).collect::<Result<_, _>>().map(Self)
    }
}

/// Each `row` and then each `stack`; or else the numbers, dealt into rows.
fn all_piles(numbers: Option<Vec<i64>>, flags: &Flags) -> Result<Vec<Pile>, BuildError> {
    let rows = flags.all("row")?.into_iter().map(|NumberList(coins)| Pile::Row(coins));
    let piles: Vec<_> = rows
        .chain(flags.all("stack")?.into_iter().map(|NumberList(coins)| Pile::Stack(coins)))
        .collect();
    let refusal = match (numbers, flags.get::<usize>("deal")?) {
        (None, _) if piles.is_empty() => FlagError::new("no coins were given; add ")
            .flag("row", "1,2")
            .text(" or ")
            .flag("stack", "9,1"),
        (None, 1) => return Ok(piles),
        (Some(_), _) if !piles.is_empty() => FlagError::new("there are numbers outside ")
            .flag("row", "")
            .text(" and ")
            .flag("stack", "")
            .text("; join a pile's coins by commas, as in ")
            .flag("stack", "9,1"),
        (Some(numbers), rows) if (1..=numbers.len()).contains(&rows) => {
            let edge = |row: usize| (row as u128 * numbers.len() as u128 / rows as u128) as usize;
            let deal = |row| Pile::Row(numbers[edge(row)..edge(row + 1)].to_vec());
            return Ok((0..rows).map(deal).collect());
        }
        (numbers, rows) => {
            let numbers = text::count(numbers.map_or(0, |numbers| numbers.len()), "number");
            FlagError::new(format!("{numbers} cannot be dealt into {rows} rows; change "))
                .flag("deal", "")
        }
    };
    Err(refusal.into())
}

pub(super) fn piles() -> Description<Piles> {
    let about = "Take one open coin from any of several rows and stacks";
    Description::new("piles", about, |numbers, flags| Ok(Piles::new(all_piles(numbers, flags)?)?))
        .example("--row 1,2 --row 3,7,4 --stack 9,1")
        .flag(
            Flag::numbers("row", "A row, open at both ends, such as 1,2; repeat for more")
                .repeatable(),
        )
        .flag(
            Flag::numbers("stack", "A stack, top first, such as 9,1; repeat for more").repeatable(),
        )
        .flag(Flag::value("deal", "Cut the numbers of the input into this many rows").default("1"))
        .footprint(|coins, flags| {
            3 * 8 * coins + PILE_BYTES * flags.get("deal").unwrap_or(1).min(coins)
        })
        .solver("fusion", piles::fusion)
        .coordinates(|_, spans| spans.iter().flat_map(|&span| labels::ends(span)).collect())
        .position_at(|game, ends| {
            let whole = game.start();
            let span = |(pile, ends): (usize, &[i128])| {
                let all = whole[pile].range();
                labels::span(game.coins(), ends).filter(|span| {
                    let left = span.range();
                    all.start <= left.start
                        && (left.end == all.end || (left.end < all.end && !game.is_stack(pile)))
                })
            };
            (ends.len() == 2 * whole.len())
                .then(|| ends.chunks(2).enumerate().map(span).collect())?
        })
        .total(|game| labels::total(game.coins()))
        .move_name(|game, take| match take.end() {
            End::Left if game.is_stack(take.pile()) => format!("pile {} top", take.pile() + 1),
            end => format!("pile {} {end}", take.pile() + 1),
        })
        .move_detail(|game, spans, take| {
            let place = spans[take.pile()].place(take.end());
            format!(
                "coin {}, worth {}",
                place - game.pile(take.pile()).range().start + 1,
                game.coins()[place]
            )
        })
        .position_name(|game, spans| {
            let piles = spans.iter().enumerate().map(|(pile, span)| {
                let closed = if game.is_stack(pile) { " |" } else { "" };
                format!("{}: {}{closed}", pile + 1, labels::row(&game.coins()[span.range()]))
            });
            text::abridged(&piles.collect::<Vec<_>>(), 20, "\n")
        })
}
