//! What a table says of itself.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) const FORMAT: u64 = 1;
/// The name of the field that marks a manifest as ours.
const MARK: &str = "gamesolve";
const MOST_HEAPS: u64 = 1 << 40;
/// The heaps in one file of a sequence.
pub(crate) const HEAPS_A_FILE: u64 = 1 << 22;

/// What a table is of, in words for people. Only a game's `rules_id` decides which table it opens.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Label {
    game: String,
    flags: String,
    input: String,
}

impl Label {
    /// The name of the `game`, and its `flags` and `input` as a user would type them.
    pub fn new(game: &str, flags: &str, input: &str) -> Self {
        Self { game: game.into(), flags: flags.into(), input: input.into() }
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// Its flags.
    pub fn flags(&self) -> &str {
        &self.flags
    }

    /// Its input.
    pub fn input(&self) -> &str {
        &self.input
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(flatten)]
    pub(crate) label: Label,
    pub(crate) rules_id: String,
    pub(crate) fingerprint: String,
    pub(crate) complete: bool,
    pub(crate) contents: Contents,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Contents {
    Positions(Positions),
    Sequence { heaps: u64 },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Positions {
    /// The tiers whose keys are found, from the highest down.
    pub(crate) tiers: Vec<Tier>,
    /// The files of keys that wait for lower tiers, in order of their names.
    pub(crate) pending: Vec<String>,
    /// How many of the tiers, from the lowest up, have their values.
    pub(crate) valued: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_field_names, reason = "the names are those of the format")]
pub(crate) struct Tier {
    pub(crate) tier: u64,
    pub(crate) positions: u64,
    /// The first key of each shard but the first.
    #[serde(with = "hexadecimal")]
    pub(crate) cuts: Vec<u128>,
    /// For a small tier, the highest tier of those that share its files.
    pub(crate) pack: Option<u64>,
}

/// Each shard has a file of either.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Half {
    Keys,
    Values,
}

impl Tier {
    pub(crate) fn shards(&self) -> usize {
        self.cuts.len() + 1
    }

    pub(crate) fn shard_of(&self, key: u128) -> usize {
        self.cuts.partition_point(|&cut| cut <= key)
    }

    /// The lowest and the highest key that `shard` may have.
    pub(crate) fn range(&self, shard: usize) -> (u128, u128) {
        let low = shard.checked_sub(1).map_or(0, |before| self.cuts[before]);
        (low, self.cuts.get(shard).map_or(u128::MAX, |cut| cut - 1))
    }

    /// The name of the shard's own files, without their extension, whether or not it has any.
    pub(crate) fn stem(&self, shard: usize) -> String {
        format!("blocks/tier-{}-{shard}", self.tier)
    }

    pub(crate) fn file(&self, shard: usize, half: Half) -> String {
        let extension = if half == Half::Keys { "keys" } else { "values" };
        match self.pack {
            Some(pack) => format!("blocks/pack-{pack}.{extension}"),
            None => format!("{}.{extension}", self.stem(shard)),
        }
    }
}

/// The file that has the value of `heap`, and the heaps that it may have.
pub(crate) fn sequence_file(heap: u64) -> (String, std::ops::Range<u64>) {
    let first = heap - heap % HEAPS_A_FILE;
    (format!("blocks/heaps-{first}.values"), first..first.saturating_add(HEAPS_A_FILE))
}

impl Positions {
    pub(crate) fn count(&self) -> u64 {
        self.tiers.iter().map(|tier| tier.positions).fold(0, u64::saturating_add)
    }

    pub(crate) fn index_of(&self, tier: u64) -> Option<usize> {
        self.tiers.binary_search_by(|other| tier.cmp(&other.tier)).ok()
    }

    /// The index of the highest tier that has its values.
    pub(crate) fn valued_from(&self) -> usize {
        self.tiers.len() - self.valued
    }

    fn is_sound(&self, complete: bool) -> bool {
        let is_plain_name =
            |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        self.tiers.is_sorted_by(|a, b| a.tier > b.tier)
            && self
                .tiers
                .iter()
                .all(|tier| [&0].into_iter().chain(&tier.cuts).is_sorted_by(|a, b| a < b))
            && self.pending.is_sorted()
            && self.pending.iter().all(is_plain_name)
            && self.valued <= self.tiers.len()
            && (self.valued == 0 || self.pending.is_empty())
            && complete == (self.valued > 0 && self.valued == self.tiers.len())
    }
}

/// Of the manifest without its checksum, as JSON without spaces and with its fields in order of name.
fn checksum(manifest: &mut Value) -> String {
    manifest.sort_all_objects();
    format!("{:08x}", crc32fast::hash(manifest.to_string().as_bytes()))
}

impl Manifest {
    pub(crate) fn new(
        label: Label,
        rules_id: String,
        fingerprint: u64,
        contents: Contents,
    ) -> Self {
        Self {
            label,
            rules_id,
            fingerprint: format!("{fingerprint:016x}"),
            complete: false,
            contents,
        }
    }

    /// None, if it is of a sequence.
    pub(crate) fn into_positions(self) -> Positions {
        match self.contents {
            Contents::Positions(positions) => positions,
            Contents::Sequence { .. } => Positions::default(),
        }
    }

    /// The files of blocks that it stands for.
    pub(crate) fn files(&self) -> BTreeSet<String> {
        let found = match &self.contents {
            Contents::Positions(found) => found,
            Contents::Sequence { heaps } => {
                return (0..*heaps)
                    .step_by(HEAPS_A_FILE as usize)
                    .map(|heap| sequence_file(heap).0)
                    .collect();
            }
        };
        let halves = [(Half::Keys, 0), (Half::Values, found.valued_from())];
        let tiers = halves
            .into_iter()
            .flat_map(|(half, from)| found.tiers[from..].iter().map(move |tier| (tier, half)));
        tiers
            .flat_map(|(tier, half)| (0..tier.shards()).map(move |shard| tier.file(shard, half)))
            .collect()
    }

    pub(crate) fn to_text(&self) -> String {
        let mut manifest = serde_json::json!(self);
        (manifest[MARK], manifest["format"]) = ("table".into(), FORMAT.into());
        manifest["checksum"] = checksum(&mut manifest).into();
        format!("{manifest:#}\n")
    }

    /// The error follows the folder's name.
    pub(crate) fn parse(text: &[u8]) -> Result<Self, String> {
        let damaged = |how: &str| {
            format!(
                "is damaged, or is not a table: its manifest.json {how}; restore it from a copy, or name another folder"
            )
        };
        let mut manifest: Value =
            serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text))
                .map_err(|error| damaged(&format!("is not JSON ({error})")))?;
        if manifest[MARK] != "table" {
            return Err("is not a table: its manifest.json is another program's; name a new or empty folder".into());
        }
        if let Some(format) = manifest["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(format!(
                "has format {format}, and this release reads up to format {FORMAT}; use a newer one"
            ));
        }
        let stated = manifest.as_object_mut().and_then(|fields| fields.remove("checksum"));
        if stated != Some(checksum(&mut manifest).into()) {
            return Err(damaged("is altered"));
        }
        let manifest = Self::deserialize(manifest)
            .map_err(|error| damaged(&format!("is altered ({error})")))?;
        match &manifest.contents {
            Contents::Positions(positions) if !positions.is_sound(manifest.complete) => {
                Err(damaged("contradicts itself"))
            }
            Contents::Sequence { heaps } if *heaps > MOST_HEAPS => {
                Err(damaged("has too many heaps"))
            }
            _ => Ok(manifest),
        }
    }

    /// Why this table cannot stand for the `wanted` one, in words that follow the folder's name.
    pub(crate) fn difference_from(&self, wanted: &Self) -> Option<String> {
        let (stored, asked) = (&self.rules_id, &wanted.rules_id);
        if stored != asked
            || std::mem::discriminant(&self.contents) != std::mem::discriminant(&wanted.contents)
        {
            return Some(format!(
                "is the table of another game, or of other rules: its rules_id is {stored:?}, and this game's is {asked:?}; name another folder"
            ));
        }
        (self.fingerprint != wanted.fingerprint).then(|| {
            format!(
                "has another fingerprint: the rules or the start have changed, though the rules_id is still {asked:?}; remove the folder, or name another"
            )
        })
    }
}

/// Many readers of JSON round a number past 2^53.
mod hexadecimal {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(
        keys: &[u128],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(keys.iter().map(|key| format!("{key:x}")))
    }

    pub(super) fn deserialize<'d, D: Deserializer<'d>>(
        deserializer: D,
    ) -> Result<Vec<u128>, D::Error> {
        let keys = Vec::<String>::deserialize(deserializer)?;
        keys.iter().map(|key| u128::from_str_radix(key, 16).map_err(D::Error::custom)).collect()
    }
}
