//! Python's games as the subjects of patterns.

use std::ops::ControlFlow;

use game_core::{Error, Game, Outcome};
use game_patterns::{Adapter, BigInt, Claim, Definition, Seed, Shape, Subject, WinningMove};
use game_rules::{Edge, Visit};
use pyo3::prelude::*;

use crate::choice::{Choice, Name};
use crate::errors::or_raise;
use crate::game::PythonGame;
use crate::heaps::{Heaps, Leave};
use crate::key::Key;
use crate::provable::{Defined, Provable};
use crate::watchdog::Watchdog;

/// The rules of either kind of game, with what `Provable` adds to them.
struct OfRules<'g> {
    provable: &'g Provable,
    kind: Kind<'g>,
    names: Vec<String>,
    has_where: bool,
}

#[derive(Clone, Copy)]
enum Kind<'g> {
    /// With whether the numbers of its keys are its coordinates.
    Game(&'g PythonGame<Outcome>, bool),
    Heaps(&'g Heaps),
}

impl<'g> OfRules<'g> {
    fn boxed(provable: &'g Provable, kind: Kind<'g>) -> Box<dyn Subject + 'g> {
        let (names, has_where) = provable.call("outline", ());
        Box::new(Self { provable, kind, names, has_where })
    }

    fn key(&self, game: &PythonGame<Outcome>, is_plain: bool, numbers: &[i64]) -> Key {
        let plain = is_plain.then(|| game.rules.keys.after(Edge::new(numbers, 0, false))).flatten();
        plain.unwrap_or_else(|| {
            let position: Py<PyAny> = self.provable.call("position", (numbers.to_vec(),));
            Python::attach(|py| or_raise(game.rules.keys.key(position.bind(py))))
        })
    }
}

impl Subject for OfRules<'_> {
    fn shape(&self) -> Shape {
        Shape {
            names: self.names.clone(),
            is_heaps: matches!(self.kind, Kind::Heaps(_)),
            move_name: None,
        }
    }

    fn definition(&self) -> Result<Definition, Error> {
        let (watch, guard) = match self.kind {
            Kind::Game(game, _) => (&game.rules.watch, &game.rules.guard),
            Kind::Heaps(heaps) => (&heaps.options.watch, &heaps.options.guard),
        };
        if guard.as_ref().is_some_and(|guard| guard.compiled().is_none()) {
            return Err(Error::not_applicable("gamesolve compiled these rules wrongly"));
        }
        Python::attach(|py| watch.get().verify(py));
        let (moves, end, within, canonical): (Defined, Defined, Option<Defined>, Option<Defined>) =
            self.provable.call("definition", ());
        Ok(Definition {
            moves: moves.function()?,
            width: if matches!(self.kind, Kind::Heaps(_)) { usize::MAX } else { self.names.len() },
            end: end.function()?,
            within: within.map(Defined::function).transpose()?,
            canonical: canonical.map(Defined::function).transpose()?,
        })
    }

    fn moves(&self, position: &[i64], visit: Visit<'_>) {
        let _: ControlFlow<()> = match self.kind {
            Kind::Heaps(heaps) => heaps.options.each(position[0] as u64, |parts| {
                let parts: smallvec::SmallVec<[i64; 2]> =
                    parts.iter().map(|&part| part as i64).collect();
                visit(Edge::new(&parts, 0, false))
            }),
            Kind::Game(game, is_plain) => {
                game.moves(&self.key(game, is_plain, position), |Choice { step, .. }| {
                    let mut visit = |to: &[i64]| visit(Edge::new(to, 0, step.is_again()));
                    let keys = Some(&game.rules.keys).filter(|_| is_plain);
                    let plain = keys.and_then(|keys| {
                        keys.with_numbers(step.next(), |to| visit(to.coordinates))
                    });
                    plain.unwrap_or_else(|| {
                        let next =
                            game.rules.with_position(step.next(), |next| Ok(next.clone().unbind()));
                        visit(&self.provable.call::<Vec<i64>>("numbers", (next,)))
                    })
                })
            }
        };
    }

    fn end(&self, position: &[i64]) -> Outcome {
        match self.kind {
            Kind::Game(game, is_plain) => game.end(&self.key(game, is_plain, position)),
            Kind::Heaps(_) => Outcome::Loss,
        }
    }

    fn start(&self) -> Option<Vec<Seed>> {
        let seeds: Option<Vec<(BigInt, Option<Vec<i64>>)>> = self.provable.call("seeds", ());
        let seed =
            |(number, labels): (_, Option<_>)| labels.map_or(Seed::Number(number), Seed::Labels);
        Some(seeds?.into_iter().map(seed).collect())
    }

    fn label_test(&self, axis: usize, number: i64) -> Option<String> {
        self.provable.call("label_test", (axis, number))
    }

    fn is_position(&self, numbers: &[i64]) -> bool {
        !self.has_where || self.provable.call("is_position", (numbers.to_vec(),))
    }

    fn canonical(&self, numbers: &[i64]) -> Option<Vec<i64>> {
        self.provable.call("twin", (numbers.to_vec(),))
    }

    fn briefly(&self, work: &mut dyn FnMut()) {
        let watchdog = Watchdog::default();
        Python::attach(|_| watchdog.watch(&mut || watchdog.call(&mut *work)))
    }

    fn claim(&self) -> Option<Claim<'_>> {
        let (text, function): (String, Defined) = self.provable.call::<Option<_>>("claim", ())?;
        let value = |numbers: &[i64]| self.provable.call("claimed_value", (numbers.to_vec(),));
        Some(Claim { text, function: function.function(), value: Box::new(value) })
    }
}

pub(crate) struct OfPython;

fn provable(game: &PythonGame<Outcome>) -> Result<&Provable, Error> {
    let refusal =
        || Error::not_applicable("a pattern needs positions that are one to four integers");
    game.rules.provable.as_ref().ok_or_else(refusal)
}

impl Adapter<PythonGame<Outcome>> for OfPython {
    fn subject<'g>(&self, game: &'g PythonGame<Outcome>) -> Result<Box<dyn Subject + 'g>, Error> {
        let provable = provable(game)?;
        provable
            .call::<Option<String>>("refusal", ())
            .map_or(Ok(()), |why| Err(Error::not_applicable(why)))?;
        Ok(OfRules::boxed(provable, Kind::Game(game, provable.call("has_plain_keys", ()))))
    }

    fn numbers(&self, game: &PythonGame<Outcome>, key: &Key) -> Option<Vec<BigInt>> {
        let position = game.rules.with_position(key, |position| Ok(position.clone().unbind()));
        provable(game).ok()?.call("numbers_if_any", (position,))
    }

    fn move_of(
        &self,
        game: &PythonGame<Outcome>,
        key: &Key,
        found: &WinningMove,
    ) -> Result<Choice<Outcome>, Error> {
        let position = game.rules.with_position(key, |position| Ok(position.clone().unbind()));
        Python::attach(|py| game.rules.watch.get().verify(py));
        let arguments = (position, found.to.clone(), found.name_numbers.clone(), found.earlier);
        let mv: Py<crate::moves::Move> = provable(game)?.call("move", arguments);
        Ok(Python::attach(|py| {
            let mv = mv.get();
            let next = or_raise(game.rules.key(mv.to.bind(py)));
            Choice {
                step: game_core::Step::to(next),
                name: Name::Given(mv.name.clone_ref(py).into()),
            }
        }))
    }
}

impl Adapter<Heaps> for OfPython {
    fn subject<'g>(&self, game: &'g Heaps) -> Result<Box<dyn Subject + 'g>, Error> {
        Ok(OfRules::boxed(&game.options.provable, Kind::Heaps(game)))
    }

    fn numbers(&self, _: &Heaps, heaps: &Vec<u64>) -> Option<Vec<BigInt>> {
        Some(heaps.iter().map(|&heap| heap.into()).collect())
    }

    fn move_of(&self, _: &Heaps, heaps: &Vec<u64>, found: &WinningMove) -> Result<Leave, Error> {
        let parts =
            found.to.iter().map(|part| u64::try_from(part).map_err(|_| Error::overflow(heaps)));
        Ok(Leave { heap: found.heap, parts: parts.collect::<Result<_, _>>()? })
    }
}
