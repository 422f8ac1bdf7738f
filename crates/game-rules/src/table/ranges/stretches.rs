//! The moves that one statement of the rules lists for the lanes of a span.

use std::ops::Range;

use super::lines::{Lines, NUMBERS, Stretch, Weights};
use super::{NO_VALUE, RUN, UNSURE};
use crate::Atom;
use crate::ranges::Emitted;
use crate::stop::Stop;
use crate::table::layout::Layout;
use crate::table::ring::{Marks, Ring};
use crate::table::task::Scoring;
use crate::vector::{BATCH, Moves, Progression, Word};

#[derive(Default)]
pub(super) struct Stretches {
    /// The kind of range, or `None` for single moves.
    kind: Option<usize>,
    again: bool,
    /// How far back the ring holds values.
    reach: i64,
    pub(super) lanes: Range<usize>,
    /// Empty if all those lanes are on. Like the lists below, it begins at the first of them.
    mask: Vec<bool>,
    gains: Vec<i64>,
    /// The numbers of a [`Stretch`], if all are arithmetic sequences,
    progressions: Option<[Progression; NUMBERS]>,
    /// and otherwise.
    lists: [Vec<i64>; NUMBERS],
    room: Vec<i64>,
}

impl Stretches {
    /// Copies what it needs of the `moves`, which may be a `range`.
    pub(super) fn read<T: Word>(
        &mut self,
        moves: &Moves<'_, i64>,
        range: Option<Emitted<'_, Atom>>,
        lines: &[Lines<T>],
        (layout, scoring): (&Layout, Scoring),
    ) -> Result<(), Stop> {
        let Moves { to, lanes, registers, .. } = *moves;
        self.kind =
            range.and_then(|range| registers.line(*range.kind)).map(|kind| kind.base as usize);
        (self.again, self.reach, self.lanes) = (moves.again, layout.reach, lanes.span());
        self.mask.clear();
        self.mask.extend_from_slice(lanes.mask().unwrap_or_default());
        self.room.resize(BATCH, 0);
        self.gains.resize(BATCH, 0);
        if scoring == Scoring::Points {
            self.gains[..lanes.span().len()].copy_from_slice(registers.read(
                moves.gain(),
                lanes.span(),
                &mut self.room,
            )?);
        }

        let single = [Weights::of_cell(&layout.weights, layout.origin)];
        let weights = self.kind.map_or(&single[..], |kind| &lines[kind].weights);
        let mut progressions = [Progression::constant(0); NUMBERS];
        self.progressions = to.iter().all(|&atom| registers.line(atom).is_some()).then(|| {
            for (sum, weights) in progressions.iter_mut().zip(weights) {
                sum.base = weights.origin;
                for (own, weight) in
                    to.iter().filter_map(|&atom| registers.line(atom)).zip(weights.factors)
                {
                    sum.base = sum.base.wrapping_add(own.base.wrapping_mul(weight));
                    sum.step = sum.step.wrapping_add(own.step.wrapping_mul(weight));
                }
            }
            progressions
        });
        if self.progressions.is_some() {
            return Ok(());
        }
        for (place, list) in self.lists.iter_mut().enumerate() {
            list.clear();
            list.resize(lanes.span().len(), weights.get(place).map_or(0, |own| own.origin));
        }
        for (place, &atom) in to.iter().enumerate() {
            let numbers = registers.read(registers.get(atom), lanes.span(), &mut self.room)?;
            for (list, weights) in
                self.lists.iter_mut().zip(weights).filter(|(_, own)| own.factors[place] != 0)
            {
                // Lanes that are masked off hold anything.
                for (sum, number) in list.iter_mut().zip(numbers) {
                    *sum = sum.wrapping_add(number.wrapping_mul(weights.factors[place]));
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn has(&self, lane: usize) -> bool {
        self.lanes.contains(&lane)
            && self.mask.get(lane - self.lanes.start).is_none_or(|&is_on| is_on)
    }

    #[inline(always)]
    fn at(&self, lane: usize) -> Stretch {
        match &self.progressions {
            Some(all) => Stretch::in_lane(all, lane),
            None => Stretch::of(|number| self.lists[number][lane - self.lanes.start]),
        }
    }

    /// Whether all moves lead to ordinals below `end`.
    pub(super) fn lie_before(&self, end: i64) -> bool {
        let is_before = |lane| self.at(lane).ordinal < end;
        if self.progressions.is_some() {
            return is_before(self.lanes.start) && is_before(self.lanes.end - 1);
        }
        self.lanes.clone().filter(|&lane| self.has(lane)).all(is_before)
    }

    /// The best move of a `lane`, whose cell has the ordinal `own`. All ordinals below `unsolved` are solved.
    #[inline(always)]
    pub(super) fn worth<T: Word>(
        &self,
        lane: usize,
        (own, unsolved): (i64, i64),
        lines: &mut [Lines<T>],
        is_whole: bool,
        ring: &Ring<T>,
    ) -> i64 {
        let (stretch, gain, held) =
            (self.at(lane), self.gains[lane - self.lanes.start], own - self.reach..unsolved);
        match self.kind {
            Some(kind) => lines[kind].worth(stretch, gain, held, is_whole, ring),
            None if !held.contains(&stretch.ordinal) => UNSURE,
            None => match ring.get(stretch.ordinal).into() {
                next if next == T::NONE => NO_VALUE,
                next => T::worth(gain, next, self.again),
            },
        }
    }

    /// Weighs the moves against each lane's `best`, in a span whose ordinals begin at `first`.
    pub(super) fn weigh<T: Word>(
        &self,
        best: &mut [i64],
        (first, scoring): (i64, Scoring),
        kinds: &mut [Lines<T>],
        is_whole: bool,
        ring: &Ring<T>,
    ) {
        // After a win, only a move to a cell without a value could matter.
        let stops_at_win = scoring == Scoring::Outcomes && is_whole;
        let (weighed, lanes) = (&mut best[self.lanes.clone()], self.lanes.clone());
        if stops_at_win
            && weighed
                .chunks(RUN)
                .all(|run| run.iter().fold(0, |others, best| others | (best ^ 1)) == 0)
        {
            return;
        }
        if let Some((own, all)) = self.as_plain(kinds) {
            let oldest = first + lanes.end as i64 - self.reach;
            if self.lie_before(first)
                && own.weigh_all(
                    all,
                    lanes.clone(),
                    (&self.gains, weighed),
                    (oldest, is_whole),
                    ring,
                )
            {
                return;
            }
        }
        for (lane, best) in lanes.zip(weighed) {
            if self.has(lane) && (!stops_at_win || *best != 1) {
                *best = self
                    .worth(lane, (first + lane as i64, first), kinds, is_whole, ring)
                    .max(*best);
            }
        }
    }

    /// Its lines and its numbers, if it is a range that every lane has, and those are arithmetic sequences.
    fn as_plain<'a, T>(
        &self,
        lines: &'a mut [Lines<T>],
    ) -> Option<(&'a mut Lines<T>, &[Progression; NUMBERS])> {
        Some((&mut lines[self.kind?], self.progressions.as_ref().filter(|_| self.mask.is_empty())?))
    }

    /// Solves the lanes from `lane` on for which these are the only moves that wait, as far as their values are
    /// usual ones. It returns the first that is left.
    #[inline(never)]
    pub(super) fn solve_from<T: Word>(
        &self,
        lane: usize,
        best: &[i64],
        (first, scoring): (i64, Scoring),
        lines: &mut [Lines<T>],
        ring: &mut Ring<T>,
    ) -> usize {
        let Some((own, all)) = self.as_plain(lines).filter(|_| self.lanes.contains(&lane)) else {
            return lane;
        };
        // Any other outcome than a win must be noted.
        let least = if scoring == Scoring::Points { -T::LIMIT } else { 1 };
        for (lane, gain) in (lane..self.lanes.end).zip(&self.gains[lane - self.lanes.start..]) {
            let ordinal = first + lane as i64;
            let value = own
                .worth(
                    Stretch::in_lane(all, lane),
                    *gain,
                    ordinal - self.reach..ordinal,
                    true,
                    ring,
                )
                .max(best[lane]);
            if !(least..T::LIMIT).contains(&value) {
                return lane;
            }
            ring.set(ordinal, T::wrap(value));
        }
        self.lanes.end
    }
}
