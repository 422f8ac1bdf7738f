//! A table survives a stop, and what cannot be trusted is refused and left alone.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use game_core::{Limits, Outcome, Tiered};
use game_tables::{Label, SequenceTable, Summary, Tiers};
use proptest::prelude::*;
use tempfile::{TempDir, tempdir};

use crate::common::{Listing, Web, copy, files, listing, seeded, solve_for};

fn small() -> Web<i32> {
    Web::new(1, 12, 3000, 3)
}

fn built(game: &Web<i32>) -> TempDir {
    let folder = tempdir().unwrap();
    Tiers::new(game).table(&folder).solve().unwrap();
    folder
}

fn partial(moves: u64) -> TempDir {
    let folder = tempdir().unwrap();
    assert!(!solve_for(small(), moves, folder.path()));
    folder
}

#[track_caller]
fn assert_refused(game: &(impl Tiered + Sync), folder: &Path, cause: &str) {
    let before = files(folder);
    let error = Tiers::new(game).table(folder).solve().map(drop).unwrap_err();
    assert!(
        error.is_caused_by::<game_tables::TableError>() && error.to_string().contains(cause),
        "{error}"
    );
    assert!(before == files(folder));
}

#[test]
fn a_stopped_run_goes_on_from_its_last_tier_in_either_pass() {
    let game = || Web::<Outcome>::new(2, 40, 2000, 5);
    let (whole, piecemeal) = (tempdir().unwrap(), tempdir().unwrap());
    assert!(solve_for(game(), u64::MAX, whole.path()));
    let mut stages = vec![(0, 0)];
    while !solve_for(game(), 40_000, piecemeal.path()) {
        let table = Summary::read(&piecemeal).unwrap();
        table.verify(&Limits::new()).unwrap();
        assert!(table.is_complete() || table.tiers() > stages.last().copied(), "no tier was kept");
        stages.extend(table.tiers());
    }
    let in_the_first_pass = stages.iter().filter(|(_, valued)| *valued == 0).count();
    assert!(in_the_first_pass > 2 && stages.len() > in_the_first_pass + 2, "{stages:?}");
    assert!(files(whole.path()) == files(piecemeal.path()));
}

#[test]
fn a_whole_table_is_only_opened() {
    let (first, second) = (small(), small());
    let folder = built(&first);
    let before = files(folder.path());
    Tiers::new(&second).table(&folder).solve().unwrap();
    assert!(second.played.load(Relaxed) < first.played.load(Relaxed) / 5);
    assert!(before == files(folder.path()));
}

#[test]
fn another_table_is_refused() {
    for folder in [built(&small()), partial(40_000)] {
        let folder = folder.path();
        assert_refused(&Web::<i32>::new(1, 11, 3000, 3), folder, "another game");
        assert_refused(&Web::<i32>::new(2, 12, 3000, 3), folder, "another fingerprint");
        assert_refused(&Web::<Outcome>::new(1, 12, 3000, 3), folder, "another fingerprint");
        let sequence = SequenceTable::open(folder, Label::default(), &small().rules_id(), &[]);
        assert!(sequence.unwrap_err().to_string().contains("another game"));

        let manifest = folder.join("manifest.json");
        let text = fs::read_to_string(&manifest).unwrap();
        fs::write(&manifest, text.replace("\"format\": 1", "\"format\": 2")).unwrap();
        assert_refused(&small(), folder, "has format 2");
        fs::write(&manifest, text.replace("3000", "3001")).unwrap();
        assert_refused(&small(), folder, "is altered");
    }
}

#[test]
fn a_folder_that_holds_something_else_is_refused() {
    for (name, cause) in [("notes.txt", "it holds notes.txt"), ("manifest.json", "another program")]
    {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), "{}").unwrap();
        assert_refused(&small(), folder.path(), cause);
    }
}

#[test]
fn a_second_writer_is_refused() {
    let folder = partial(40_000);
    let first = fs::File::open(folder.path().join("gamesolve.lock")).unwrap();
    first.lock().unwrap();
    assert_refused(&small(), folder.path(), "being written by another run");
}

#[test]
fn a_complete_sequence_has_many_readers_and_one_writer() {
    let folder = tempdir().unwrap();
    let open = || SequenceTable::open(folder.path(), Label::default(), "rule", &[]);
    let mut first = open().unwrap();
    assert!(open().unwrap_err().to_string().contains("being written"));
    first.save(9, true, |_| 1).unwrap();
    let mut second = open().unwrap();
    assert_eq!(second.heaps(), 9);
    assert!(second.save(10, true, |_| 1).unwrap_err().to_string().contains("being written"));
}

#[test]
fn damage_to_a_partial_table_is_found_before_anything_is_written() {
    for moves in [40_000, 110_000] {
        let sound = partial(moves);
        let stored = files(sound.path()).into_iter();
        for (name, mut bytes) in stored.filter(|(name, _)| name.starts_with("blocks")) {
            let folder = tempdir().unwrap();
            copy(sound.path(), folder.path());
            bytes[0] ^= 1;
            fs::write(folder.path().join(&name), &bytes).unwrap();
            assert_refused(&small(), folder.path(), "altered block");
            fs::write(folder.path().join(&name), &bytes[..bytes.len() / 2]).unwrap();
            assert_refused(&small(), folder.path(), "cut short");
            fs::remove_file(folder.path().join(&name)).unwrap();
            assert_refused(&small(), folder.path(), "is missing");
        }
    }
}

/// The fingerprint samples a few thousand moves, and here those are the start's.
#[test]
fn a_change_that_the_fingerprint_misses_is_caught_by_the_question() {
    let folder = built(&Web::new(1, 3, 9000, 1));
    let changed = Web::<i32>::new(1, 3, 9000, 2);
    let mut solution = Tiers::new(&changed).table(&folder).solve().unwrap();
    let error = (18_000..18_100).find_map(|node| solution.value_of(&(node, false)).err());
    assert!(error.unwrap().to_string().contains("does not fit the rules"));
}

fn tiny() -> Web<i32> {
    Web::new(3, 6, 40, 2)
}

static TINY: LazyLock<Listing<Web<i32>>> =
    LazyLock::new(|| listing(&mut Tiers::new(&tiny()).solve().unwrap()).unwrap());

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_file_never_gives_a_wrong_answer(
        name in prop::sample::select(&["manifest.json", "blocks/pack-6000018.keys", "blocks/pack-6000018.values"][..]),
        place: prop::sample::Index,
        removed in prop_oneof![0..4_usize, Just(usize::MAX)],
        inserted in prop::collection::vec(any::<u8>(), 0..4),
    ) {
        let (game, folder) = (tiny(), built(&tiny()));
        let sound = fs::read(folder.path().join(name)).unwrap();
        let (mut bytes, start) = (sound.clone(), place.index(sound.len()));
        bytes.splice(start..start.saturating_add(removed).min(sound.len()), inserted);
        fs::write(folder.path().join(name), &bytes).unwrap();

        let verified = Summary::read(&folder).and_then(|table| table.verify(&Limits::new()));
        let read = Tiers::new(&game).table(&folder).solve().and_then(|mut all| listing(&mut all));
        prop_assert_eq!(verified.is_ok(), read.is_ok());
        match read {
            // The manifest's spaces do not matter.
            Ok(all) => prop_assert!(all == *TINY && (bytes == sound || name == "manifest.json")),
            Err(error) => prop_assert!(error.is_caused_by::<game_tables::TableError>(), "{error}"),
        }
    }
}

#[cfg(unix)]
#[test]
fn files_that_others_made_in_the_work_folder_stay() {
    for is_link in [true, false] {
        let (folder, scratch) = (tempdir().unwrap(), tempdir().unwrap());
        let work = folder.path().join("gamesolve-work");
        if is_link {
            std::os::unix::fs::symlink(scratch.path(), &work).unwrap();
        } else {
            fs::create_dir(&work).unwrap();
        }
        for name in ["thesis.tex", ".tmpAbCdEf", "run-0123456789abcdef"] {
            fs::write(work.join(name), name).unwrap();
        }
        let before = files(&work);
        assert!(!solve_for(small(), 20_000, folder.path()));
        assert!(files(&work).len() > before.len());
        assert!(solve_for(small(), u64::MAX, folder.path()));
        assert!(files(&work) == before);
    }
}

#[test]
fn a_file_that_has_the_name_of_a_block_is_not_replaced() {
    let (whole, folder) = (built(&small()), partial(20_000));
    let mut names = files(whole.path()).into_keys();
    let taken = folder.path().join(names.find(|name| !folder.path().join(name).exists()).unwrap());
    fs::write(&taken, "mine").unwrap();
    let error = Tiers::new(&small()).table(&folder).solve().map(drop).unwrap_err();
    assert!(error.to_string().contains("another file has it"), "{error}");
    assert_eq!(fs::read_to_string(taken).unwrap(), "mine");
}
