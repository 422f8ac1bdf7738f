//! A table as it lies on the disk, whatever its game.

use std::path::Path;

use game_core::{Error, Limits, Meter};

use crate::store::{
    BlockFile, Codec, Contents, Entry, FORMAT, Folder, Half, Label, Manifest, OpenFiles, Positions,
    WORK,
};

/// What a table says of itself. It needs no game, takes no lock and changes nothing.
#[derive(Debug)]
pub struct Summary {
    root: std::path::PathBuf,
    manifest: Manifest,
    bytes: u64,
    missing_files: usize,
}

impl Summary {
    /// Reads the manifest of the table in `folder`.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (root, folder) = (folder.as_ref().into(), Folder::new(folder.as_ref(), ""));
        let missing = || folder.refusal("holds no table; name the folder that one was written to");
        let manifest = folder.manifest()?.ok_or_else(missing)?;
        let missing_files = manifest.files().iter().filter(|name| !folder.has(name)).count();
        Ok(Self { root, manifest, bytes: folder.bytes(), missing_files })
    }

    /// The version of its format.
    pub fn format(&self) -> u64 {
        FORMAT
    }

    /// What it is of.
    pub fn label(&self) -> &Label {
        &self.manifest.label
    }

    /// The `rules_id` of the game that opens it.
    pub fn rules_id(&self) -> &str {
        &self.manifest.rules_id
    }

    /// Whether the last run came to its end, and no file is missing.
    pub fn is_complete(&self) -> bool {
        self.manifest.complete && self.missing_files == 0
    }

    /// How many of its files are not in the folder, as when several machines have a part each.
    pub fn missing_files(&self) -> usize {
        self.missing_files
    }

    /// The positions found so far, or the heaps of a sequence.
    pub fn positions(&self) -> u64 {
        match &self.manifest.contents {
            Contents::Positions(found) => found.count(),
            Contents::Sequence { heaps } => *heaps,
        }
    }

    /// How many tiers are found, and how many of them are valued; `None` for a sequence.
    pub fn tiers(&self) -> Option<(usize, usize)> {
        let Contents::Positions(found) = &self.manifest.contents else { return None };
        Some((found.tiers.len(), found.valued))
    }

    /// The size of its files.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Reads every block, and names the first that is missing or damaged.
    pub fn verify(&self, limits: &Limits) -> Result<(), Error> {
        let (folder, meter) =
            (Folder::new(&self.root, &self.manifest.fingerprint), &mut Meter::new(limits));
        meter.expect(self.positions());
        match &self.manifest.contents {
            Contents::Sequence { heaps } => {
                crate::sequence::read(&folder, 0..*heaps, meter, |_, _| Ok(()))
            }
            Contents::Positions(found) => verify_tiers(&folder, found, true, meter),
        }
    }
}

/// Holds every block to its checksum and, if it `unpacks`, reads its numbers too. Of several
/// processes, each checks the files that it owns.
pub(crate) fn verify_tiers(
    folder: &Folder,
    found: &Positions,
    unpacks: bool,
    meter: &mut Meter,
) -> Result<(), Error> {
    let (mut codec, mut keys, mut values) = (Codec::new()?, Vec::<u128>::new(), Vec::new());
    let mut check = |file: &mut BlockFile, entry: &Entry, half| match half {
        _ if !unpacks => file.block(entry).map(drop),
        Half::Keys => file.keys(entry, &mut codec, &mut keys),
        Half::Values => file.values(entry, &mut codec, &mut values),
    };
    let mut files = OpenFiles::new(folder);
    for (index, tier) in found.tiers.iter().enumerate() {
        let mut positions = 0;
        let own: Vec<_> = (0..tier.shards())
            .filter(|&shard| folder.owns(&tier.file(shard, Half::Keys)))
            .collect();
        for &shard in &own {
            for entry in files.entries(tier, shard)? {
                check(files.get(tier, shard, Half::Keys)?, &entry, Half::Keys)?;
                if index >= found.valued_from() {
                    let file = files.get(tier, shard, Half::Values)?;
                    let entry = file.entry_matching(&entry)?;
                    check(file, &entry, Half::Values)?;
                }
                positions += u64::from(entry.count);
                meter.pass(entry.count as usize)?;
            }
        }
        if own.len() == tier.shards() && positions != tier.positions {
            return Err(
                folder.damaged(&format!("tier {}", tier.tier), "lacks some of its positions")
            );
        }
    }
    for name in
        found.pending.iter().map(|name| format!("{WORK}/{name}")).filter(|name| folder.owns(name))
    {
        let mut file = BlockFile::open(folder.source(name)?)?;
        for entry in file.entries().to_vec() {
            check(&mut file, &entry, Half::Keys)?;
            meter.tick(entry.count as usize)?;
        }
    }
    Ok(())
}
