//! Finds the winning moves of a position without listing the others.

use game_core::{Error, Meter};
use num_bigint::{BigInt, BigUint};

use super::{MoveKind, Prover};
use crate::automaton::{Automaton, Variable};
use crate::logic::{Formula, GRUNDY};

/// A move that a [`Pattern`](crate::Pattern) has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMove {
    /// In a game of heaps, the index of the heap that it is made in.
    pub heap: usize,
    /// The coordinates that it leads to, or the heaps that it leaves of that one.
    pub to: Vec<BigInt>,
    /// The numbers that the rules give for its name, if those can be worked out.
    #[doc(hidden)]
    pub name_numbers: Option<Vec<BigInt>>,
    /// How many earlier moves lead to the same place.
    #[doc(hidden)]
    pub earlier: usize,
}

type Given = Vec<(Variable, BigUint)>;

/// For each kind of move, the positions and the loops' indices with which it wins. For heaps, those
/// with which it leaves the value [`GRUNDY`].
pub(crate) struct Strategy(Vec<Automaton>);

impl Prover {
    pub(crate) fn strategy(
        &self,
        pattern: &Automaton,
        meter: &mut Meter,
    ) -> Result<Strategy, Error> {
        let winning = |kind: &MoveKind| {
            // Hiding the targets could blow up, and a search through the digits needs no hiding.
            let facts =
                kind.facts.iter().cloned().chain([self.targets_are_worth(kind, pattern, GRUNDY)]);
            let indices: Vec<_> = kind.emitted.loops.iter().map(|&(_, index)| index).collect();
            Formula::all(facts)
                .automaton(pattern.alphabet.numeration, meter)?
                .widened(&indices, meter)
        };
        self.kinds.iter().map(winning).collect::<Result<_, _>>().map(Strategy)
    }

    /// The first `most` moves that the `strategy` has for the `given` numbers, in the rules' order.
    pub(crate) fn moves(
        &self,
        strategy: &Strategy,
        given: &Given,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<WinningMove>, Error> {
        let mut found = Vec::new();
        for (kind, winning) in self.kinds.iter().zip(&strategy.0) {
            let mut all = Vec::new();
            add_indices(winning, &kind.emitted.loops, given, most, &mut all, meter)?;
            found.extend(all.into_iter().map(|numbers| (kind, numbers)));
        }
        found.sort_by_cached_key(|(kind, numbers)| {
            let indices = numbers[given.len()..].iter().map(|(_, index)| index.clone());
            let loops = kind.emitted.loops.iter().map(|&(place, _)| place).zip(indices);
            loops.chain([(kind.emitted.place, BigUint::ZERO)]).collect::<Vec<_>>()
        });
        let mut counts = foldhash::HashMap::<Vec<BigInt>, usize>::default();
        let describe = |(kind, numbers): &(&MoveKind, Given)| {
            let mut values = kind.emitted.to.iter().map(|term| term.value_at(numbers, meter));
            let to = values.by_ref().take(kind.width).collect::<Option<_>>();
            let name_numbers = values.collect();
            meter.check()?;
            let to = to.ok_or_else(|| Error::too_many("bits in a move's number", 1 << 20))?;
            let count = counts.entry(Vec::clone(&to)).or_default();
            Ok(WinningMove {
                heap: 0,
                to,
                name_numbers,
                earlier: std::mem::replace(count, *count + 1),
            })
        };
        found.iter().take(most).map(describe).collect()
    }
}

/// Adds to `all` the `given` numbers with each choice of the `loops`' indices that `winning` accepts,
/// in order, until there are `most`.
fn add_indices(
    winning: &Automaton,
    loops: &[(usize, Variable)],
    given: &Given,
    most: usize,
    all: &mut Vec<Given>,
    meter: &mut Meter,
) -> Result<(), Error> {
    let Some((&(_, variable), inner)) = loops.split_first() else {
        all.extend(winning.has_solution(given, meter)?.then(|| given.clone()));
        return Ok(());
    };
    for index in winning.values_of(variable, given, most - all.len(), meter)? {
        let given = [&given[..], &[(variable, index)]].concat();
        match inner {
            _ if all.len() == most => break,
            [] => all.push(given),
            _ => add_indices(winning, inner, &given, most, all, meter)?,
        }
    }
    Ok(())
}
