//! Questions to a complete table.

use std::ops::ControlFlow;

use game_core::internal::{checked_place, each_step_down};
use game_core::solving::PositionValue;
use game_core::{Error, Key, Meter, Solver, Tiered};

use super::backward::rules_have_changed;
use super::output::OpenPack;
use super::preference;
use super::reader::Reader;
use crate::store::{Folder, Positions};

pub(super) struct Answers<K> {
    found: Positions,
    reader: Reader<K>,
    /// The tier, the key and the preference of the last position checked. Its distance is often asked next.
    last: Option<(u64, K, i64)>,
}

impl<K: Key> Answers<K> {
    pub(super) fn new(folder: &Folder, found: Positions, meter: &Meter) -> Result<Self, Error> {
        let positions = found.count();
        Ok(Self {
            reader: Reader::new(folder, positions, meter.available() / 4, meter)?,
            found,
            last: None,
        })
    }

    fn stored(&mut self, (tier, key): (u64, K)) -> Result<Option<u64>, Error> {
        let Some(index) = self.found.index_of(tier) else { return Ok(None) };
        let block =
            self.reader.block_around(&self.found.tiers[index], key, &OpenPack::default())?;
        Ok(block.and_then(|block| Some(block.values[block.keys.binary_search(&key).ok()?])))
    }

    /// The value and the distance, which must follow from those of the position's moves.
    fn look_up<G: Tiered<Key = K>>(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<(G::Value, Option<u64>), Error> {
        let twin = game.canonical(position.clone());
        let (folder, (tier, key)) = (self.reader.folder.clone(), checked_place(game, &twin)?);
        let changed = || rules_have_changed(&folder, position);
        if let Some((.., preference)) = self.last.filter(|last| (last.0, last.1) == (tier, key)) {
            return preference::meaning(preference).ok_or_else(changed);
        }
        let stored = self.stored((tier, key))?.ok_or_else(|| {
            Error::invalid_input(format!(
                "position {position:?} is not in the table, which has those that play can reach"
            ))
        })?;
        let mut best = preference::NONE;
        let has_moves = each_step_down::<G, true>(game, &twin, tier, |step| {
            let next = preference::from_stored::<G::Value>(
                self.stored(*step.next())?.ok_or_else(changed)?,
            );
            best = best.max(
                preference::of_move(step.points(), step.is_again(), next).ok_or_else(changed)?,
            );
            meter.tick(64)
        })?;
        let best = if has_moves {
            best
        } else {
            preference::of_end(game.end(&twin)).ok_or_else(changed)?
        };
        if best != preference::from_stored::<G::Value>(stored) {
            return Err(changed());
        }
        self.last = Some((tier, key, best));
        preference::meaning(best).ok_or_else(changed)
    }
}

impl<G: Tiered> Solver<G> for Answers<G::Key> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        Ok(self.look_up(game, position, meter)?.0)
    }

    fn distance_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        Ok(self.look_up(game, position, meter)?.1)
    }

    fn for_each_position(
        &mut self,
        game: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        meter.expect(self.found.count());
        for tier in &self.found.tiers {
            for shard in 0..tier.shards() {
                for entry in self.reader.files.entries(tier, shard)? {
                    let block = self.reader.valued(tier, &entry, &OpenPack::default())?;
                    for (&key, &stored) in block.keys.iter().zip(&block.values) {
                        let position = game.position(key);
                        let meaning =
                            preference::meaning(preference::from_stored::<G::Value>(stored));
                        let (value, distance) = meaning
                            .ok_or_else(|| rules_have_changed(&self.reader.folder, &position))?;
                        if visit(PositionValue::new(&position, value, distance)).is_break() {
                            return Ok(());
                        }
                        meter.pass(1)?;
                    }
                }
            }
        }
        Ok(())
    }
}
