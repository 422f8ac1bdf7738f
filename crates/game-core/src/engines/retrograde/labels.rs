//! What retrograde analysis has proved, and when it stops listing moves.

use super::graph::{BYTES_A_POSITION, Graph, Label, UNLISTED};
use crate::lane::Encoded;
use crate::search::{Id, Memo};
use crate::solver::{first_move_that_keeps, move_by_values};
use crate::solving::{Playout, catch};
use crate::{Error, Game, Meter, Outcome, Position, Solver};

/// The graph is first labelled after this many steps, and then each time that it has grown fourfold.
const FIRST_STEPS: u64 = 64;

#[derive(Clone, Copy)]
struct Known {
    outcome: Outcome,
    /// `None` if a nearer end may lie among the moves that were not listed.
    plies: Option<u32>,
}

struct Labels<P> {
    /// With each of these, all that can follow it is here too.
    settled: Memo<P, Label>,
    /// Wins and losses from graphs that were given up once their question was decided.
    forced: Memo<P, Known>,
    /// The steps that those took. A later question may have to take them again.
    wasted: u64,
    /// Each time that they have grown fourfold, a question goes on for as long, in case its graph
    /// ends. So a finite game is listed only a few times over, however many questions come.
    next_attempt: u64,
}

pub(crate) fn solver<G: Game>(
    game: &G,
    meter: &mut Meter,
) -> Result<impl Solver<G> + use<G>, Error> {
    if let Some(positions) = game.estimated_positions() {
        let allocated = game.allocated_bytes(&game.start()) + BYTES_A_POSITION;
        meter.require(Memo::<G::Position, Label>::bytes_for(positions, allocated))?;
        meter.expect(positions);
    }
    Ok(Labels::new(meter))
}

/// Whether listing about `steps` moves decides the canonical `position`.
pub(crate) fn is_decided_within<G: Game>(
    steps: u64,
    game: &G,
    position: &G::Position,
    meter: &mut Meter,
) -> Result<bool, Error> {
    catch(|| {
        Ok(Labels::new(meter).analyse(game, position.clone(), (false, steps), meter)?.is_some())
    })
}

impl<P: Position> Labels<P> {
    fn new(meter: &Meter) -> Self {
        Self { settled: Memo::new(meter), forced: Memo::new(meter), wasted: 0, next_attempt: 1 }
    }

    fn known(&self, position: &P) -> Option<Known> {
        let Some(id) = self.settled.find(position) else {
            return self.forced.find(position).map(|id| *self.forced.get(id));
        };
        let Label { outcome, plies, .. } = *self.settled.get(id);
        Some(Known { outcome, plies: Some(plies) })
    }

    fn ask<G: Game<Position = P>>(
        &mut self,
        game: &G,
        position: &P,
        needs_plies: bool,
        meter: &mut Meter,
    ) -> Result<Known, Error> {
        let root = game.canonical(position.clone());
        if let Some(known) = self.known(&root).filter(|known| !needs_plies || known.plies.is_some())
        {
            return Ok(known);
        }
        let base = self.settled.len();
        let found = catch(|| self.analyse(game, root, (needs_plies, u64::MAX), meter));
        match &found {
            Err(error) if error.is_of_rules() => self.forget_from(base, game),
            Err(_) => *self = Self::new(meter),
            Ok(_) => {}
        }
        found?.ok_or(Error::too_many("moves", u64::MAX))
    }

    /// Grows the graph of `root` until that is decided, or until it has taken `most_steps`.
    fn analyse<G: Game<Position = P>>(
        &mut self,
        game: &G,
        root: P,
        (needs_plies, most_steps): (bool, u64),
        meter: &mut Meter,
    ) -> Result<Option<Known>, Error> {
        let mut least_steps = 0;
        if self.wasted >= self.next_attempt {
            (least_steps, self.next_attempt) = (4 * self.wasted, 4 * self.wasted);
        }
        let memo = &mut self.settled;
        let (base, _) = memo.intern(root, UNLISTED, |root| game.allocated_bytes(root), meter)?;
        let (mut graph, mut needed_steps) = (Graph::new(base, meter), None);
        let known = loop {
            let steps = (4 * graph.steps).max(FIRST_STEPS).min(most_steps);
            let grown = catch(|| graph.grow(steps, game, memo, meter));
            // A line that outgrows its numbers may be one that the answer does not need.
            let (is_whole, overflow) = match grown {
                Err(overflow @ Error::Overflow { .. }) => (false, Some(overflow)),
                grown => (grown?, None),
            };
            graph.label(memo, meter)?;
            let Label { outcome, plies, .. } = *memo.get(base);
            if is_whole {
                return Ok(Some(Known { outcome, plies: Some(plies) }));
            }
            let known = Known { outcome, plies: graph.is_exact(base, plies).then_some(plies) };
            if outcome != Outcome::Draw && (!needs_plies || known.plies.is_some()) {
                needed_steps.get_or_insert(graph.steps);
                if graph.steps >= least_steps || overflow.is_some() {
                    break known;
                }
            }
            overflow.map_or(Ok(()), Err)?;
            if graph.steps >= most_steps {
                return Ok(None);
            }
        };
        self.wasted += needed_steps.unwrap_or(0);
        self.keep_forced(&graph, base, game, meter)?;
        self.forget_from(base, game);
        Ok(Some(known))
    }

    fn keep_forced<G: Game<Position = P>>(
        &mut self,
        graph: &Graph,
        base: Id,
        game: &G,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        for id in base..self.settled.len() {
            let Label { outcome, plies, .. } = *self.settled.get(id);
            if outcome != Outcome::Draw {
                let known = Known { outcome, plies: graph.is_exact(id, plies).then_some(plies) };
                let position = self.settled.key(id).clone();
                let allocated = |position: &P| game.allocated_bytes(position);
                let (own, _) = self.forced.intern(position, known, allocated, meter)?;
                self.forced.get_mut(own).plies = self.forced.get(own).plies.or(known.plies);
            }
            meter.tick(1)?;
        }
        Ok(())
    }

    fn forget_from<G: Game<Position = P>>(&mut self, base: Id, game: &G) {
        self.settled.retain_from(base, |_| false, |position| game.allocated_bytes(position));
    }
}

impl<G: Game> Solver<G> for Labels<G::Position> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        Ok(G::Value::from_outcome(self.ask(game, position, false, meter)?.outcome))
    }

    fn distance_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let Known { outcome, plies } = self.ask(game, position, true, meter)?;
        Ok(plies.filter(|_| outcome != Outcome::Draw).map(u64::from))
    }

    /// The next position on the fastest way is known already. Others may never be decided.
    fn optimal_move(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<G::Move>, Error> {
        let Known { outcome, plies } = self.ask(game, position, true, meter)?;
        if outcome == Outcome::Draw {
            return move_by_values(self, game, position, meter);
        }
        first_move_that_keeps(game, position, G::Value::from_outcome(outcome), &mut |step| {
            let is_next = |next: Known| {
                let own = if step.is_again() { next.outcome } else { -next.outcome };
                own == outcome && next.plies.map(|plies| plies + 1) == plies
            };
            meter.tick(1)?;
            Ok(self.known(&game.canonical(step.next().clone())).is_some_and(is_next))
        })
    }

    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (mut seen, allocated) = (Memo::new(meter), |own: &_| game.allocated_bytes(own));
        while seen.intern(playout.position().clone(), (), allocated, meter)?.1
            && let Some(mv) = self.optimal_move(game, playout.position(), meter)?
        {
            playout.play(mv, meter)?;
        }
        Ok(())
    }
}
