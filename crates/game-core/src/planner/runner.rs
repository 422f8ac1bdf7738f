//! Runs a game's solvers on the real clock, as the schedule says.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::candidate::{Candidate, Prepared};
use super::schedule::{Run, Trial};
use crate::planning::Forecast;
use crate::solving::catch;
use crate::{Error, Game, Meter};

pub(super) type Announce<'g> = Rc<dyn Fn(&str) + 'g>;
pub(super) type Work<'a, 'g, G> =
    dyn FnMut(&mut Prepared<'g, G>, &mut Meter) -> Result<(), Error> + 'a;

/// A game's candidates, with the solver of each that has one.
pub(super) struct Solvers<'g, G: Game> {
    pub(super) game: &'g G,
    pub(super) candidates: Rc<[Candidate<'g, G>]>,
    pub(super) prepared: Vec<Option<Prepared<'g, G>>>,
    announce: Option<Announce<'g>>,
    announced: Option<usize>,
}

impl<'g, G: Game> Solvers<'g, G> {
    pub(super) fn new(
        game: &'g G,
        candidates: Rc<[Candidate<'g, G>]>,
        announce: Option<Announce<'g>>,
    ) -> Self {
        let prepared = candidates.iter().map(|_| None).collect();
        Self { game, candidates, prepared, announce, announced: None }
    }
}

/// One question about a `position`, which `work` answers.
pub(super) struct Runner<'a, 'g, G: Game> {
    pub(super) solvers: &'a mut Solvers<'g, G>,
    pub(super) position: &'a G::Position,
    pub(super) work: &'a mut Work<'a, 'g, G>,
    pub(super) meter: &'a mut Meter,
}

impl<G: Game> Run for Runner<'_, '_, G> {
    fn is_prepared(&self, place: usize) -> bool {
        self.solvers.prepared[place].is_some()
    }

    fn prepare(&mut self, place: usize) -> Result<(), Error> {
        self.announce(place);
        let Solvers { game, candidates, prepared, .. } = &mut *self.solvers;
        if prepared[place].is_none() {
            prepared[place] = Some(catch(|| candidates[place].prepared(game, self.meter))?);
        }
        Ok(())
    }

    fn forecast(&mut self, place: usize) -> Result<Option<Forecast>, Error> {
        let Some(own) = &mut self.solvers.prepared[place] else { return Ok(None) };
        catch(|| own.solver.forecast(own.game, self.position, self.meter))
    }

    fn answer(&mut self, place: usize) -> Result<(), Error> {
        self.prepare(place)?;
        let prepared = self.solvers.prepared[place].as_mut();
        prepared.map_or(Ok(()), |prepared| catch(|| (self.work)(prepared, self.meter)))
    }

    fn wins_trial(&mut self, place: usize) -> Result<bool, Error> {
        let Solvers { game, candidates, prepared, .. } = &mut *self.solvers;
        let own = prepared[place].insert(candidates[place].prepared(game, self.meter)?);
        catch(|| own.solver.wins_trial(own.game, self.position, self.meter))
    }

    fn spent(&self) -> Duration {
        self.meter.time_in_question()
    }

    fn discard(&mut self, place: usize) {
        self.solvers.prepared[place] = None;
    }

    fn trial(&mut self, time: Duration, work: Trial<'_>) -> (Result<(), Error>, Duration) {
        let (started, outer) = (Instant::now(), self.meter.begin_trial(time, u64::MAX));
        let result = work(self);
        self.meter.end_trial(outer);
        (result, started.elapsed())
    }

    fn time_in_trial(&self) -> Option<Duration> {
        self.meter.time_in_trial()
    }

    fn check(&mut self) -> Result<(), Error> {
        self.meter.check()
    }
}

impl<G: Game> Runner<'_, '_, G> {
    fn announce(&mut self, place: usize) {
        let Solvers { candidates, announce, announced, .. } = &mut *self.solvers;
        if announced.replace(place) != Some(place)
            && let Some(announce) = announce
        {
            announce(candidates[place].name());
        }
    }
}
