//! The solvers `grundy` of `Heaps`: one values all heaps in turn, and the other those that play reaches.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use game_core::planning::{Forecast, Method};
use game_core::{Abilities, Candidate, Error, Limits, Meter, Outcome, Solver};
use game_rules::Mex;
use heap_games::Sequence;

use crate::heaps::{Heaps, Leave};
use crate::options::{Options, Parts};

const MOST_DENSE_HEAPS: u64 = 1 << 28;
/// Anything quicker than this is not worth a search first.
const QUICK: Duration = Duration::from_micros(300);

pub(crate) fn candidates(is_compiled: bool) -> impl Iterator<Item = Candidate<'static, Heaps>> {
    let abilities = Abilities::MOVES | Abilities::GRUNDY;
    let dense = Candidate::new("grundy", Method::Table, abilities, |game: &Heaps, meter| {
        Ok(Box::new(Xor(Dense(Some(mex(&game.options, meter)?)))))
    });
    let searched = Candidate::new("grundy", Method::Search, abilities, |game: &Heaps, meter| {
        let singles = |_: &Heaps, heaps: &Vec<u64>| {
            // Equal heaps cancel, but one pair stays, since play on them may not end.
            let few = heaps.chunk_by(u64::eq).flat_map(|equal| &equal[..2 - equal.len() % 2]);
            (heaps.len() != 1).then(|| few.map(|&heap| vec![heap]).collect())
        };
        Ok(Box::new(Xor(Candidate::grundy(singles).prepare(game, meter)?)))
    });
    is_compiled.then_some(dense).into_iter().chain([searched])
}

fn mex(options: &Options, meter: &mut Meter) -> Result<Mex, Error> {
    Mex::new(options.compiled().map(|compiled| Arc::clone(&compiled.program)), meter)
}

/// The values of all heaps in turn.
pub(crate) fn sequence(options: &Arc<Options>, limits: &Limits) -> Sequence {
    let (options, mut started) = (Arc::clone(options), None);
    let next = move |meter: &mut Meter| {
        let mex = match &mut started {
            Some(mex) => mex,
            none => none.insert(options.begin().and_then(|()| mex(&options, meter))?),
        };
        let value = mex.next_value(&|heap, visit| options.fall_back(heap, visit), meter);
        options.confirm().and(value)
    };
    Sequence::from_fn(next, limits)
}

trait HeapValues {
    fn value(&mut self, game: &Heaps, heap: u64, meter: &mut Meter) -> Result<u64, Error>;

    fn forecast(&mut self, _: &Heaps, _largest: u64) -> Result<Option<Forecast>, Error> {
        Ok(None)
    }
}

impl HeapValues for Box<dyn Solver<Heaps> + '_> {
    fn value(&mut self, game: &Heaps, heap: u64, meter: &mut Meter) -> Result<u64, Error> {
        Ok(self.grundy_of(game, &vec![heap], meter)?.unwrap_or(0))
    }
}

/// `None` once the rules have failed on a heap, which play need not reach.
struct Dense(Option<Mex>);

impl Dense {
    fn reaching(&mut self, heap: u64) -> Result<&mut Mex, Error> {
        let mex = self
            .0
            .as_mut()
            .ok_or_else(|| Error::not_applicable("the rules fail on a smaller heap"))?;
        (heap < MOST_DENSE_HEAPS)
            .then_some(mex)
            .ok_or_else(|| Error::not_applicable("the heaps are too many to value them all"))
    }
}

impl HeapValues for Dense {
    fn value(&mut self, game: &Heaps, heap: u64, meter: &mut Meter) -> Result<u64, Error> {
        let mex = self.reaching(heap)?;
        if let Some(&value) = mex.values().get(heap as usize) {
            return Ok(value.into());
        }
        mex.allow_iterations(4 * heap + (1 << 20));
        meter.expect(heap + 1 - mex.values().len() as u64);
        let last = (mex.values().len() as u64..=heap).try_fold(0, |_, _| {
            meter.advance(1)?;
            mex.next_value(&|heap, visit| game.options.fall_back(heap, visit), meter)
        });
        last.map(Into::into).map_err(|error| {
            if !error.is_of_rules()
                && !matches!(error, Error::InvalidInput { .. } | Error::NotApplicable { .. })
            {
                return error;
            }
            self.0 = None;
            Error::not_applicable(
                "the rules fail, or run long, on a heap that play may never reach",
            )
        })
    }

    fn forecast(&mut self, game: &Heaps, largest: u64) -> Result<Option<Forecast>, Error> {
        let is_known = largest < self.reaching(largest)?.values().len() as u64;
        let compiled = game.options.compiled().filter(|_| !is_known);
        Ok(compiled.map(|compiled| match Mex::forecast(&compiled.program, largest as i64) {
            forecast if forecast.time() < QUICK => Forecast::new(forecast.time(), Duration::ZERO),
            forecast => forecast,
        }))
    }
}

struct Xor<H>(H);

impl<H: HeapValues> Xor<H> {
    fn sum(&mut self, game: &Heaps, heaps: &[u64], meter: &mut Meter) -> Result<u64, Error> {
        meter.tick(1 + heaps.len())?;
        heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ self.0.value(game, heap, meter)?))
    }

    /// The first `most` options of `heap` that have the value `wanted`.
    fn options_worth(
        &mut self,
        game: &Heaps,
        heap: u64,
        (wanted, most): (u64, usize),
        meter: &mut Meter,
    ) -> Result<Vec<Parts>, Error> {
        let (mut found, mut result) = (meter.buffer(), Ok(()));
        let _ = game.each_option(heap, |parts| {
            result = self
                .sum(game, &parts, meter)
                .and_then(|value| if value == wanted { found.push(parts) } else { Ok(()) });
            if result.is_ok() && found.len() < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        result.map(|()| found.into_vec())
    }
}

impl<H: HeapValues> Solver<Heaps> for Xor<H> {
    fn value_of(
        &mut self,
        game: &Heaps,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(self.sum(game, heaps, meter)? != 0))
    }

    fn grundy_of(
        &mut self,
        game: &Heaps,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.sum(game, heaps, meter).map(Some)
    }

    fn forecast(
        &mut self,
        game: &Heaps,
        heaps: &Vec<u64>,
        _: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        self.0.forecast(game, heaps.iter().copied().max().unwrap_or(0))
    }

    /// The options of each size are listed once.
    fn best_moves(
        &mut self,
        game: &Heaps,
        heaps: &Vec<u64>,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<Leave>, Error> {
        let (total, mut best) = (self.sum(game, heaps, meter)?, meter.buffer());
        let mut by_size: HashMap<u64, Vec<Parts>> = HashMap::default();
        for (heap, &size) in heaps.iter().enumerate().filter(|_| total != 0) {
            let room = most - best.len();
            if room == 0 {
                break;
            }
            if !by_size.contains_key(&size) {
                let wanted = total ^ self.0.value(game, size, meter)?;
                by_size.extend([(size, self.options_worth(game, size, (wanted, room), meter)?)]);
            }
            best.extend(
                by_size[&size].iter().take(room).map(|parts| Leave { heap, parts: parts.clone() }),
            )?;
            meter.tick(1)?;
        }
        Ok(best.into_vec())
    }
}
