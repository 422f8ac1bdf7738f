//! An instance's solvers in a race.

use game_core::{Error, Limits, Race};

use super::handle::Instance;
use crate::Worth;

const BUILT_IN: &str = "built-in ";

impl Instance {
    /// The names of its solvers, the fastest first.
    pub fn solvers(&self) -> Vec<String> {
        let is_entered = |name: &str| self.entrants.iter().any(|(entered, _)| entered == name);
        let own = self.game().solvers().into_iter().map(|(name, _)| {
            if !self.is_engine(&name) && is_entered(&name) {
                format!("{BUILT_IN}{name}")
            } else {
                name
            }
        });
        let own: Vec<_> = own.collect();
        let entered =
            self.entrants.iter().map(|(name, _)| name.clone()).filter(|name| !own.contains(name));
        entered.chain(own.iter().cloned()).collect()
    }

    /// Adds a way to find the value of the start, for a [`race`](Self::race) alone.
    ///
    /// It takes the place of an engine of that name. A hand-written solver of that name stays, with
    /// `built-in` before it.
    pub fn enter(&mut self, name: &str, value: impl Fn(&Limits) -> Result<Worth, Error> + 'static) {
        self.entrants.push((name.into(), Box::new(value)));
    }

    /// A race on this one input, of the [solvers](Self::solvers) whose names pass `is_wanted`.
    pub fn race(&self, is_wanted: impl Fn(&str) -> bool) -> Race<'_, ()> {
        let game = self.game();
        let race = Race::new(|_| ()).limits(&self.limits);
        self.solvers().into_iter().filter(|name| is_wanted(name)).fold(race, |race, name| {
            let entered = self.entrants.iter().find(|(entered, _)| *entered == name);
            let own = name.trim_start_matches(BUILT_IN).to_owned();
            race.untyped(&name, self.is_engine(&name), move |(), limits| {
                let value = entered
                    .map_or_else(|| game.value_by(&own, limits), |(_, value)| value(limits))?;
                Ok((value.outcome(), value.margin()))
            })
        })
    }
}
