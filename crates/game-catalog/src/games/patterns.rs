//! The heap games as rules that a pattern can be proved against.

use std::ops::RangeInclusive;

use coins::last_coin::LastCoin;
use game_core::{Error, Game, Outcome};
use game_patterns::{Adapter, BigInt, Definition, OfGame, Shape, Subject, WinningMove};
use game_rules::{Moves, Number, Rules};
use heap_games::wythoff::Wythoff;
use heap_games::{AnyRule, HeapMove, Heaps, Leaves};

use super::labels::{heap_move_name, wythoff_move_name};

/// The most heaps of a game whose pattern is not one of Grundy values.
pub(super) const MOST_HEAPS: usize = 4;

type Writer = Moves<MOST_HEAPS, Outcome>;

pub(super) struct Builtin;

/// A heap has 64 bits and a pattern any number, so only this tells Nim from taking up to `u64::MAX`.
pub(super) struct OfHeaps {
    pub(super) is_nim: bool,
}

/// That of rules on the first `width` of four numbers, with this `end`.
fn definition(
    width: usize,
    end: Outcome,
    write: impl FnOnce([Number; MOST_HEAPS], &mut Writer),
) -> Result<Definition, Error> {
    Ok(Definition::of_tree(Rules::win_lose([0; MOST_HEAPS], write)?.ending(|_| end)?.tree(), width))
}

/// What a move takes from each coordinate of `position`.
pub(super) fn takes(position: &[BigInt], found: &WinningMove) -> Vec<BigInt> {
    position.iter().zip(&found.to).map(|(before, after)| before - after).collect()
}

/// A number that a move leaves of a heap of 64 bits.
fn small(number: &BigInt) -> u64 {
    number.try_into().unwrap_or(0)
}

fn naturals(numbers: &[i64]) -> impl Iterator<Item = u64> {
    numbers.iter().map(|number| number.unsigned_abs())
}

impl Adapter<LastCoin> for Builtin {
    fn subject<'g>(&self, game: &'g LastCoin) -> Result<Box<dyn Subject + 'g>, Error> {
        let move_name =
            |coins: &[BigInt], found: &WinningMove| format!("take {}", takes(coins, found)[0]);
        Ok(Box::new(OfGame {
            game,
            follows_start: false,
            shape: Shape { move_name: Some(move_name), ..Shape::of_integers(1) },
            definition: definition(1, Outcome::Loss, |[n, ..], moves| {
                moves.for_range(1, n.min(2), |take, moves| {
                    _ = moves.add("", [n - take; MOST_HEAPS])
                });
            }),
            longest_side: i64::MAX,
            position: |_, numbers| naturals(numbers).next(),
            numbers: |&coins, numbers| numbers.push(coins as i64),
        }))
    }

    fn numbers(&self, _: &LastCoin, &coins: &u64) -> Option<Vec<BigInt>> {
        Some(vec![coins.into()])
    }

    fn move_of(&self, _: &LastCoin, coins: &u64, found: &WinningMove) -> Result<u64, Error> {
        Ok(coins - small(&found.to[0]))
    }
}

impl Adapter<Wythoff> for Builtin {
    fn subject<'g>(&self, game: &'g Wythoff) -> Result<Box<dyn Subject + 'g>, Error> {
        let move_name =
            |heaps: &[BigInt], found: &WinningMove| wythoff_move_name(&takes(heaps, found));
        Ok(Box::new(OfGame {
            game,
            follows_start: false,
            shape: Shape { move_name: Some(move_name), ..Shape::of_integers(2) },
            definition: definition(2, Outcome::Loss, |[a, b, c, d], moves| {
                moves.for_range(1, a, |take, moves| _ = moves.add("", [a - take, b, c, d]));
                moves.for_range(1, b, |take, moves| _ = moves.add("", [a, b - take, c, d]));
                moves.for_range(1, a.min(b), |take, moves| {
                    _ = moves.add("", [a - take, b - take, c, d])
                });
            }),
            longest_side: i64::MAX,
            position: |_, numbers| Some([0, 1].map(|axis| numbers[axis].unsigned_abs())),
            numbers: |heaps, numbers| numbers.extend(heaps.map(|heap| heap as i64)),
        }))
    }

    fn numbers(&self, _: &Wythoff, heaps: &[u64; 2]) -> Option<Vec<BigInt>> {
        Some(heaps.map(BigInt::from).into())
    }

    fn move_of(
        &self,
        _: &Wythoff,
        heaps: &[u64; 2],
        found: &WinningMove,
    ) -> Result<[u64; 2], Error> {
        Ok([0, 1].map(|axis| heaps[axis] - small(&found.to[axis])))
    }
}

/// A constant that may need more than 63 bits, which the prover takes as it is written.
fn wide(number: u64) -> Number {
    Number::from(number / 2) * 2 + number % 2
}

/// Passes the two parts that each move leaves of `heap` to `add`.
fn options(
    kinds: &[(RangeInclusive<u64>, Leaves)],
    is_nim: bool,
    heap: Number,
    moves: &mut Writer,
    add: impl Fn([Number; 2], &mut Writer),
) {
    for (takes, leaves) in kinds {
        let most = if is_nim { heap } else { heap.min(wide(*takes.end())) };
        moves.for_range(wide(*takes.start()), most, |take, moves| {
            let rest = heap - take;
            let unsplit = |moves: &mut Writer| add([rest, 0.into()], moves);
            let split = |part, moves: &mut Writer| add([rest - part, part], moves);
            match leaves {
                Leaves::Rest => unsplit(moves),
                Leaves::Nothing => moves.when(rest.eq(0), unsplit),
                Leaves::OneHeap => moves.when(rest.gt(0), unsplit),
                Leaves::TwoHeaps => moves.for_range(1, rest / 2, split),
                Leaves::UnequalHeaps => moves.for_range(1, (rest - 1) / 2, split),
            }
        });
    }
}

/// In normal play a move is in one heap, and leaves two parts. In misère play it leads to all heaps.
fn heap_and_parts(heaps: &[BigInt], found: &WinningMove, is_misere: bool) -> (usize, [BigInt; 2]) {
    if !is_misere {
        return (found.heap, [found.to[0].clone(), found.to[1].clone()]);
    }
    let heap = takes(heaps, found).iter().position(|take| *take != BigInt::ZERO).unwrap_or(0);
    (heap, [found.to[heap].clone(), BigInt::ZERO])
}

fn name_in_heaps<const IS_MISERE: bool>(heaps: &[BigInt], found: &WinningMove) -> String {
    let (heap, parts) = heap_and_parts(heaps, found, IS_MISERE);
    heap_move_name(heap, &(&heaps[heap] - &parts[0] - &parts[1]), &parts)
}

impl Adapter<Heaps<AnyRule>> for OfHeaps {
    fn subject<'g>(&self, game: &'g Heaps<AnyRule>) -> Result<Box<dyn Subject + 'g>, Error> {
        let kinds = game
            .move_kinds()
            .ok_or_else(|| Error::not_applicable("squares and primes are not linear"));
        let (shape, definition) = if game.is_misere() {
            let splits = |(_, leaves): &(_, Leaves)| {
                matches!(leaves, Leaves::TwoHeaps | Leaves::UnequalHeaps)
            };
            let count = game.start().len();
            if !(1..=MOST_HEAPS).contains(&count) || kinds.iter().flatten().any(splits) {
                return Err(Error::not_applicable(
                    "in misère play a pattern needs one to four heaps, which no move splits",
                ));
            }
            let write = |kinds: Vec<_>| {
                definition(count, Outcome::Win, |heaps, moves| {
                    for (place, &heap) in heaps.iter().enumerate().take(count) {
                        options(&kinds, self.is_nim, heap, moves, |[rest, _], moves| {
                            moves.add(
                                "",
                                std::array::from_fn(
                                    |own| if own == place { rest } else { heaps[own] },
                                ),
                            );
                        });
                    }
                })
            };
            (
                Shape { move_name: Some(name_in_heaps::<true>), ..Shape::of_integers(count) },
                kinds.and_then(write),
            )
        } else {
            let write = |kinds: Vec<_>| {
                definition(2, Outcome::Loss, |[heap, _, c, d], moves| {
                    options(&kinds, self.is_nim, heap, moves, |[larger, smaller], moves| {
                        _ = moves.add("", [larger, smaller, c, d])
                    });
                })
            };
            let shape = Shape {
                is_heaps: true,
                move_name: Some(name_in_heaps::<false>),
                ..Shape::of_integers(1)
            };
            (shape, kinds.and_then(write))
        };
        Ok(Box::new(OfGame {
            game,
            follows_start: false,
            shape,
            definition,
            longest_side: i64::MAX,
            position: |_, numbers| Some(naturals(numbers).collect()),
            numbers: |heaps, numbers| numbers.extend(heaps.iter().map(|&heap| heap as i64)),
        }))
    }

    fn numbers(&self, _: &Heaps<AnyRule>, heaps: &Vec<u64>) -> Option<Vec<BigInt>> {
        Some(heaps.iter().map(|&heap| heap.into()).collect())
    }

    fn move_of(
        &self,
        game: &Heaps<AnyRule>,
        heaps: &Vec<u64>,
        found: &WinningMove,
    ) -> Result<HeapMove, Error> {
        let (heap, parts) =
            heap_and_parts(&self.numbers(game, heaps).unwrap_or_default(), found, game.is_misere());
        Ok(HeapMove::new(heap, heaps[heap], parts.each_ref().map(small)))
    }
}
