//! Splits the gain of a range's moves into a term of the position and a term of the target.

use foldhash::HashMap;

use super::Obstacle;
use super::linear::{Algebra, ITERATION, Linear, Part, PartId};
use super::paths::{Moves, Test};
use crate::{AXES, Cell, Op};

const NO_SUM: Obstacle = "a gain is no sum of a term of the position and a term of the target, or a test is not linear and reads more than the target";

/// A range's gain, and its tests.
pub(super) struct Terms {
    pub(super) step: Cell,
    pub(super) axis: usize,
    /// That of the first target on its line. Like the next, it is of iteration 0.
    pub(super) place: Linear,
    pub(super) of_position: Linear,
    pub(super) slope: i64,
    /// The rest is written in these weighted sums of the target's coordinates, as the first slots.
    pub(super) sums: Vec<Cell>,
    pub(super) tests: Vec<Test>,
    pub(super) of_target: Linear,
}

/// `None` if all moves lead to one cell.
pub(super) fn terms(moves: &Moves, algebra: &mut Algebra) -> Result<Option<Terms>, Obstacle> {
    let step: Cell = std::array::from_fn(|axis| {
        moves.to.get(axis).map_or(0, |own| own.factor(ITERATION) as i64)
    });
    // The axis on which a line ends soonest makes the fewest lines.
    let room = |&axis: &usize| algebra.lens.map_or(0, |lens| lens[axis] / step[axis].abs());
    let Some(axis) = (0..AXES).filter(|&axis| step[axis] != 0).min_by_key(room) else {
        return Ok(None);
    };
    let whole_steps = algebra.apply(
        Op::FloorDiv,
        moves.to[axis].at(&0.into()),
        i128::from(step[axis].abs()).into(),
    );
    let (place, slope) =
        (whole_steps.times(step[axis].signum().into()), moves.gain.factor(ITERATION));

    let mut fixed = moves.gain.clone();
    fixed.factors.retain(|&part, _| !algebra.part_varies(part));
    let varying = moves.gain.at(&0.into()).plus(-1, &fixed);
    let mut target = Target::new(&moves.to, algebra)?;
    let mut rewritten = target.rewrite_all(&moves.tests, &varying)?;
    let axes_read = (0..AXES).filter(|&axis| target.sums.iter().any(|sum| sum[axis] != 0)).count();
    if target.sums.len() >= axes_read.max(2) {
        (target.is_by_axes, target.sums, target.rewritten) = (true, Vec::new(), HashMap::default());
        rewritten = target.rewrite_all(&moves.tests, &varying)?;
    }
    let (tests, of_target) = rewritten;
    let (of_position, slope) = (fixed.plus(-slope, &place), slope as i64);
    Ok(Some(Terms { step, axis, place, of_position, slope, sums: target.sums, tests, of_target }))
}

/// A weighted sum of the target's coordinates, and what it is within the loop.
struct Equation {
    /// No earlier equation has this part.
    pivot: PartId,
    number: Linear,
    /// Its parts are axes.
    weights: Linear,
}

/// Writes numbers in terms of the target, by Gaussian elimination.
struct Target<'a> {
    algebra: &'a mut Algebra,
    equations: Vec<Equation>,
    sums: Vec<Cell>,
    /// Whether each of those is one coordinate.
    is_by_axes: bool,
    rewritten: HashMap<PartId, Linear>,
    /// The parts that are being rewritten. A target such as `(x - k, x // 2 - k)` can lead back to one.
    open: Vec<PartId>,
}

impl<'a> Target<'a> {
    fn new(to: &[Linear], algebra: &'a mut Algebra) -> Result<Self, Obstacle> {
        let mut target = Self {
            algebra,
            equations: Vec::new(),
            sums: Vec::new(),
            is_by_axes: false,
            rewritten: HashMap::default(),
            open: Vec::new(),
        };
        let mut axes: Vec<_> = (0..to.len()).collect();
        axes.sort_by_key(|&axis| {
            Some(to[axis].factor(ITERATION).abs()).filter(|&step| step > 0).unwrap_or(i128::MAX)
        });
        for axis in axes {
            let (number, taken) = target.eliminate(&to[axis])?;
            let pivot = number
                .factors
                .iter()
                .min_by_key(|&(&part, factor)| (part != ITERATION, factor.abs()));
            if let Some((&pivot, _)) = pivot {
                target.equations.push(Equation {
                    pivot,
                    number,
                    weights: Linear::of(axis).plus(-1, &taken),
                });
            }
        }
        Ok(target)
    }

    /// What is left of `number`, and the weighted sum of coordinates that was taken out of it.
    fn eliminate(&self, number: &Linear) -> Result<(Linear, Linear), Obstacle> {
        let (mut rest, mut taken) = (number.clone(), Linear::default());
        for Equation { pivot, number, weights } in &self.equations {
            let times = rest.factor(*pivot) / number.factor(*pivot);
            (rest, taken) = (rest.plus(-times, number), taken.plus(times, weights));
            if !rest.is_small() || !taken.is_small() {
                return Err(NO_SUM);
            }
        }
        Ok((rest, taken))
    }

    fn rewrite_all(
        &mut self,
        tests: &[Test],
        gain: &Linear,
    ) -> Result<(Vec<Test>, Linear), Obstacle> {
        let tests = tests.iter().map(|test| match test {
            Test::Evaluate(number) => self.rewrite(number).map(Test::Evaluate),
            Test::Require(number) => self.rewrite(number).map(Test::Require),
        });
        Ok((tests.collect::<Result<_, _>>()?, self.rewrite(gain)?))
    }

    fn rewrite(&mut self, number: &Linear) -> Result<Linear, Obstacle> {
        let (rest, taken) = self.eliminate(number)?;
        let mut result = self.sum(&taken).shifted(rest.constant);
        for (&part, &factor) in &rest.factors {
            result = result.plus(factor, &self.part(part)?);
        }
        Ok(result)
    }

    fn part(&mut self, id: PartId) -> Result<Linear, Obstacle> {
        if let Some(known) = self.rewritten.get(&id) {
            return Ok(known.clone());
        }
        if self.open.contains(&id) {
            return Err(NO_SUM);
        }
        self.open.push(id);
        let part = match self.algebra.part(id).clone() {
            Part::Op(op, a, b) => Part::Op(op, self.rewrite(&a)?, self.rewrite(&b)?),
            Part::Load(column, index) => Part::Load(column, self.rewrite(&index)?),
            Part::Iteration | Part::Slot(_) => return Err(NO_SUM),
        };
        self.open.pop();
        let part = self.algebra.intern(part);
        Ok(self.rewritten.entry(id).or_insert(part).clone())
    }

    /// A multiple of one of the `sums`. The fewer there are of those, the smaller is their table.
    fn sum(&mut self, weights: &Linear) -> Linear {
        if self.is_by_axes && weights.factors.len() > 1 {
            let add =
                |sum: Linear, (&axis, &weight)| sum.plus(weight, &self.sum(&Linear::of(axis)));
            return weights.factors.iter().fold(0.into(), add);
        }
        let Some(first) = weights.factors.values().next() else { return 0.into() };
        let gcd = |all, &weight| Op::Gcd.apply(all, weight as i64).unwrap_or(1);
        let times = i128::from(weights.factors.values().fold(0, gcd)) * first.signum();
        let sum = std::array::from_fn(|axis| (weights.factor(axis) / times) as i64);
        let slot = self.sums.iter().position(|own| *own == sum).unwrap_or_else(|| {
            self.sums.push(sum);
            self.sums.len() - 1
        });
        self.algebra.intern(Part::Slot(slot)).times(times)
    }
}
