//! The solvers `grundy` of `Heaps`: one values all heaps in turn, and the other those that play reaches.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use game_core::planning::{Forecast, Method};
use game_core::solving::{self, Sought, Xor};
use game_core::{Abilities, Candidate, Error, Limits, Meter, Solver};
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
        Ok(Box::new(EachHeap::xor(Dense(Some(mex(&game.options, meter)?)))))
    });
    let searched = Candidate::new("grundy", Method::Search, abilities, |game: &Heaps, meter| {
        let singles = |_: &Heaps, heaps: &Vec<u64>| {
            // Equal heaps cancel, but one pair stays, since play on them may not end.
            let few = heaps.chunk_by(u64::eq).flat_map(|equal| &equal[..2 - equal.len() % 2]);
            (heaps.len() != 1).then(|| few.map(|&heap| vec![heap]).collect())
        };
        Ok(Box::new(EachHeap::xor(Candidate::grundy(singles).prepare(game, meter)?)))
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

    fn remarks(&self) -> Vec<String> {
        Vec::new()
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
        mex.expect(heap as i64);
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

    fn remarks(&self) -> Vec<String> {
        self.0.iter().flat_map(Mex::remarks).collect()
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

struct EachHeap<H> {
    values: H,
    /// In one question, equal heaps need equal values, so the options of each size are listed once.
    found: HashMap<u64, Vec<Parts>>,
}

impl<H: HeapValues> EachHeap<H> {
    fn xor(values: H) -> Xor<Self> {
        Xor(Self { values, found: HashMap::default() })
    }

    fn options_worth(
        &mut self,
        game: &Heaps,
        heap: u64,
        Sought { grundy, most }: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<Parts>, Error> {
        let (mut found, mut result) = (meter.buffer(), Ok(()));
        let _ = game.each_option(heap, |parts| {
            let value = parts
                .iter()
                .try_fold(0, |sum, &part| Ok(sum ^ self.values.value(game, part, meter)?));
            result = value
                .and_then(|value| if value == grundy { found.push(parts) } else { meter.tick(1) });
            if result.is_ok() && found.len() < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        result.map(|()| found.into_vec())
    }
}

impl<H: HeapValues> solving::Parts<Heaps> for EachHeap<H> {
    fn count(&mut self, heaps: &Vec<u64>, _: &mut Meter) -> Result<usize, Error> {
        self.found.clear();
        Ok(heaps.len())
    }

    fn value(
        &mut self,
        game: &Heaps,
        heaps: &Vec<u64>,
        heap: usize,
        meter: &mut Meter,
    ) -> Result<u64, Error> {
        self.values.value(game, heaps[heap], meter)
    }

    fn moves_in(
        &mut self,
        game: &Heaps,
        heaps: &Vec<u64>,
        heap: usize,
        sought: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<Leave>, Error> {
        let size = heaps[heap];
        if !self.found.contains_key(&size) {
            let options = self.options_worth(game, size, sought, meter)?;
            self.found.insert(size, options);
        }
        let options = self.found[&size].iter().take(sought.most);
        Ok(options.map(|parts| Leave { heap, parts: parts.clone() }).collect())
    }

    fn remarks(&self) -> Vec<String> {
        self.values.remarks()
    }

    fn forecast(&mut self, game: &Heaps, heaps: &Vec<u64>) -> Result<Option<Forecast>, Error> {
        self.values.forecast(game, heaps.iter().copied().max().unwrap_or(0))
    }
}
