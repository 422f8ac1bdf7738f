//! A line of play in words, with running totals.

use game_core::solving::Buffer;
use game_core::{Error, Meter, Player};
use serde::{Serialize, Serializer};

use crate::{NamedMove, Totals};

/// A line of play, whole or with its middle left out. It serialises as a list of [`Turn`]s.
///
/// It holds no positions, and counts against the memory limit.
#[derive(Debug)]
pub struct Line {
    /// The names and details of all moves, end to end.
    text: Buffer<u8>,
    kept: Buffer<Kept>,
    gap: Option<Gap>,
    has_points: bool,
    repeats: bool,
}

#[derive(Debug)]
struct Kept {
    gain: i64,
    name_len: u32,
    detail_len: Option<u32>,
    player: Player,
}

/// Turns that are left out before the kept one at `index`, and the totals after them.
#[derive(Clone, Copy, Debug)]
struct Gap {
    index: usize,
    turns: u64,
    totals: Totals,
}

/// One move of a [`Line`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Turn {
    /// Its place in the line, from 1.
    #[serde(skip)]
    pub number: u64,
    /// Who makes it.
    #[serde(serialize_with = "as_word")]
    pub player: Player,
    /// The move.
    #[serde(rename = "move")]
    pub mv: NamedMove,
    /// What it gains, in a scored game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<i64>,
    /// The totals after it.
    #[serde(skip)]
    pub totals: Totals,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "it is what serde calls")]
fn as_word<S: Serializer>(player: &Player, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(player)
}

impl Line {
    /// The turns that are kept, in order. Their numbers show where some are left out.
    pub fn turns(&self) -> impl Iterator<Item = Turn> {
        let mut text = &self.text[..];
        let mut take = move |len: u32| {
            String::from_utf8_lossy(text.split_off(..len as usize).unwrap_or_default()).into_owned()
        };
        let mut totals = Totals::default();
        let mut number = 0;
        self.kept.iter().enumerate().map(move |(index, kept)| {
            if let Some(gap) = self.gap.filter(|gap| gap.index == index) {
                number += gap.turns;
                totals = gap.totals;
            }
            number += 1;
            let gain = self.has_points.then_some(kept.gain);
            totals.credit(kept.player, gain);
            let mv =
                NamedMove { name: take(kept.name_len), detail: kept.detail_len.map(&mut take) };
            Turn { number, player: kept.player, mv, gain, totals }
        })
    }

    /// Whether it stops at a repeated position, from which play could go on for ever.
    pub fn repeats(&self) -> bool {
        self.repeats
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.turns())
    }
}

/// A [`Line`] being written.
pub(crate) struct Recorder(Line);

impl Recorder {
    pub(crate) fn new(has_points: bool, meter: &Meter) -> Self {
        let (text, kept) = (meter.buffer(), meter.buffer());
        Self(Line { text, kept, gap: None, has_points, repeats: false })
    }

    pub(crate) fn push(
        &mut self,
        player: Player,
        mv: &NamedMove,
        gain: Option<i64>,
    ) -> Result<(), Error> {
        let mut store = |text: &str| {
            let too_long = |_| Error::too_many("bytes in a move's name", u32::MAX.into());
            self.0.text.extend(text.bytes())?;
            u32::try_from(text.len()).map_err(too_long)
        };
        let name_len = store(&mv.name)?;
        let detail_len = mv.detail.as_deref().map(store).transpose()?;
        self.0.kept.push(Kept { gain: gain.unwrap_or(0), name_len, detail_len, player })
    }

    /// Leaves out some `turns`, after which the players have these `totals`.
    pub(crate) fn skip(&mut self, turns: u64, totals: Totals) {
        self.0.gap = Some(Gap { index: self.0.kept.len(), turns, totals });
    }

    pub(crate) fn finish(self, repeats: bool) -> Line {
        Line { repeats, ..self.0 }
    }
}
