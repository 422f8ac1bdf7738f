//! Shows that play ends, by numbers that are never negative and fall with each move.

use game_core::{Error, Meter};
use game_rules::Op;
use num_bigint::BigInt;
use num_integer::Integer;

use super::{Obligations, Prover};
use crate::Numeration;
use crate::domain::Domain;
use crate::logic::{Formula, Term};

/// The largest weight of a coordinate, for one to four of them. Each gives about a thousand sums.
const LARGEST_WEIGHTS: [u64; 4] = [1, 32, 10, 5];

enum Measure {
    WeightedSum(Vec<u64>),
    Largest,
    /// How far a coordinate that has few values is from the last.
    Rest(usize, i64),
}

impl Measure {
    /// The simplest first.
    fn all(Domain(domain): &Domain) -> Vec<Self> {
        let axes = domain.len();
        let radix = LARGEST_WEIGHTS[axes - 1] + 1;
        let weights =
            |code: u64| (0..axes as u32).map(|axis| code / radix.pow(axis) % radix).collect();
        let mut sums: Vec<Vec<u64>> = (1..radix.pow(axes as u32)).map(weights).collect();
        sums.retain(|weights| weights.iter().fold(0, |all, weight| weight.gcd(&all)) == 1);
        sums.sort_by_key(|weights| (weights.iter().max().copied(), weights.contains(&0)));
        let mut all: Vec<_> = sums.into_iter().map(Self::WeightedSum).collect();
        all.insert(1, Self::Largest);
        let rest = |axis: usize| Some(Self::Rest(axis, *domain[axis].few.as_ref()?.last()?));
        all.extend((0..axes).filter_map(rest));
        all
    }

    fn of(&self, numbers: &[Term]) -> Term {
        match self {
            Self::WeightedSum(weights) => (numbers.iter().zip(weights))
                .fold(0.into(), |sum, (number, &weight)| &sum + &(number * &BigInt::from(weight))),
            Self::Rest(axis, last) => &Term::from(*last) - &numbers[*axis],
            Self::Largest => (numbers[1..].iter())
                .fold(numbers[0].clone(), |most, number| most.operate(Op::Max, number, "")),
        }
    }
}

impl Prover {
    /// Measures of which each move lowers one, and keeps those before it.
    pub(super) fn find_measures(&self, meter: &mut Meter) -> Result<Vec<Term>, Error> {
        let (here, there) = (Term::variables(&self.position), Term::variables(&self.targets));
        if self.is_heaps {
            let mut obligations =
                Obligations { position: &self.position, domain: &self.domain, meter };
            for kind in &self.kinds {
                let is_large =
                    Formula::any(there[..kind.width].iter().map(|part| here[0].at_most(part)));
                let grows =
                    Formula::exists(self.targets.clone(), [kind.relation.clone(), is_large]);
                obligations.never(&grows, "a move leaves a heap that is no smaller")?;
            }
            return Ok(here);
        }
        // The moves that keep every measure so far.
        let mut level: Vec<_> = self.kinds.iter().map(|kind| kind.relation.clone()).collect();
        let (candidates, mut measures) = (Measure::all(&self.domain), Vec::new());
        while let Some(example) = self.move_where(&level, &true.into(), meter)? {
            let (before, after) = self.next_measure(&candidates, &level, example, meter)?;
            let is_kept = before.equals(&after);
            level = level.iter().map(|moves| moves & &is_kept).collect();
            measures.push(before);
        }
        Ok(measures)
    }

    /// A measure that none of these `moves` raises and one lowers, before and after a move.
    fn next_measure(
        &self,
        candidates: &[Measure],
        moves: &[Formula],
        example: Vec<Term>,
        meter: &mut Meter,
    ) -> Result<(Term, Term), Error> {
        let (here, there) = (Term::variables(&self.position), Term::variables(&self.targets));
        // A move that raises one measure rules out many others, with no automaton.
        let mut examples = vec![example];
        for measure in candidates {
            let is_raised_by = |example: &Vec<Term>| {
                let (from, to) = example.split_at(here.len());
                measure.of(from).less_than(&measure.of(to)).as_constant() == Some(true)
            };
            if examples.iter().any(is_raised_by) {
                continue;
            }
            let (before, after) = (measure.of(&here), measure.of(&there));
            if let Some(example) = self.move_where(moves, &before.less_than(&after), meter)? {
                examples.push(example);
            } else if self.move_where(moves, &after.less_than(&before), meter)?.is_some() {
                return Ok((before, after));
            }
        }
        Err(Error::not_applicable(
            "play may not end: no weighted sum of the coordinates, nor the largest, falls with each move",
        ))
    }

    /// The coordinates before and after one of these `moves` for which `condition` holds.
    fn move_where(
        &self,
        moves: &[Formula],
        condition: &Formula,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Term>>, Error> {
        let variables = [&self.position[..], &self.targets].concat();
        for own in moves {
            if let Some(numbers) =
                (own & condition).example(&variables, Numeration::BINARY, meter)?
            {
                return Ok(Some(numbers.into_iter().map(Term::from).collect()));
            }
        }
        Ok(None)
    }
}
