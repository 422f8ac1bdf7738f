//! `partizan`: a subtraction game in which each side has its own takes.

use std::ops::ControlFlow;

use game_partizan::{Partizan, Side, Turns};

use crate::text;
use crate::{BuildError, Description, Flag, Flags};

pub(super) struct Subtraction {
    /// Left's and Right's, in rising order.
    takes: [Vec<u64>; 2],
    heaps: Vec<u64>,
}

impl Partizan for Subtraction {
    type Position = Vec<u64>;
    /// The place of a heap, and the take.
    type Move = (usize, u64);

    fn start(&self) -> Vec<u64> {
        self.heaps.clone()
    }

    fn moves(
        &self,
        heaps: &Vec<u64>,
        side: Side,
        mut visit: impl FnMut((usize, u64), Vec<u64>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        heaps.iter().enumerate().try_for_each(|(place, &heap)| {
            self.takes[side as usize].iter().take_while(|&&take| take <= heap).try_for_each(
                |&take| {
                    let mut next = heaps.clone();
                    next[place] -= take;
                    visit((place, take), next)
                },
            )
        })
    }

    fn summands(&self, heaps: &Vec<u64>) -> Option<Vec<Vec<u64>>> {
        Some(heaps.iter().map(|&heap| vec![heap]).collect())
    }

    fn may_simplify(&self, _: &Vec<u64>) -> bool {
        false
    }
}

fn takes(flags: &Flags, side: &str) -> Result<Vec<u64>, BuildError> {
    let given: String = flags.get(side)?;
    let numbers =
        given.split([',', ' ']).filter(|word| !word.is_empty()).map(text::parse_integer::<u64>);
    let mut takes: Vec<_> = numbers
        .collect::<Result<_, _>>()
        .map_err(|why| crate::FlagError::bad_value(side, &given, why))?;
    if takes.contains(&0) {
        return Err(crate::FlagError::bad_value(
            side,
            &given,
            "a move takes at least 1; leave out 0",
        )
        .into());
    }
    takes.sort_unstable();
    takes.dedup();
    Ok(takes)
}

pub(super) fn partizan() -> Description<Turns<Subtraction>> {
    let about = "Take from one heap; Left and Right each have their own takes";
    Description::new("partizan", about, |heaps, flags| {
        let first = if flags.get::<String>("starts")? == "left" { Side::Left } else { Side::Right };
        Ok(Turns::new(
            Subtraction { takes: [takes(flags, "left")?, takes(flags, "right")?], heaps },
            first,
        ))
    })
    .example("--left 1,3,4 --right 2,3,5 10 7")
    .flag(Flag::numbers("left", "Left's takes, such as 1,3,4"))
    .flag(Flag::numbers("right", "Right's takes, such as 2,3,5"))
    .flag(Flag::value("starts", "Who moves first").choices(&["left", "right"]).default("left"))
    .partizan()
    .coordinates(|_, (heaps, mover)| {
        heaps.iter().map(|&heap| heap.into()).chain([*mover as i128]).collect()
    })
    .position_at(|game, numbers| {
        let (heaps, mover) = numbers.split_at_checked(game.rules().heaps.len())?;
        let mover = match mover {
            [] | [0] => Side::Left,
            [1] => Side::Right,
            _ => return None,
        };
        Some((heaps.iter().map(|&heap| heap.try_into().ok()).collect::<Option<_>>()?, mover))
    })
    .move_name(|_, ((place, take), _)| format!("heap {} take {take}", place + 1))
    .move_detail(|_, _, (_, next)| format!("leaving {}", text::abridged(next, 10, " ")))
    .position_name(|_, (heaps, mover)| {
        format!("{}\n{mover} to move", text::abridged(heaps, 30, " "))
    })
}
