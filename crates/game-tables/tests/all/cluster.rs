//! `Tiers::solve_on`, with a thread for each process, on tiers large enough to have files of their own.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

use game_core::{Cancel, Error, Limits, Outcome};
use game_tables::{Cluster, Summary, Tiers};
use tempfile::{TempDir, tempdir};

use crate::common::{Listing, Web, copy, files, listing, solve_for};

/// Free ports on the loopback address. They lie below those that the system hands out, so none is
/// taken meanwhile.
fn hosts(count: usize) -> Vec<String> {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let next = || {
        let port = 10_000 + (std::process::id() * 100 + TRIED.fetch_add(1, Relaxed)) % 20_000;
        format!("127.0.0.1:{port}")
    };
    std::iter::repeat_with(next)
        .filter(|host| TcpListener::bind(host).is_ok())
        .take(count)
        .collect()
}

type Ended = Result<Option<Listing<Web<Outcome>>>, Error>;

/// One process in each of `folders`. The last stops after so many `moves`.
fn run(game: fn() -> Web<Outcome>, folders: &[PathBuf], moves: u64) -> Vec<Ended> {
    let hosts = &hosts(folders.len());
    let process = |rank: usize| {
        let (mut game, cancel) = (game(), Cancel::new());
        game.stop = (rank + 1 == folders.len()).then(|| (cancel.clone(), moves));
        let limits = Limits::new().memory(16 << 20).cancel(&cancel).time(Duration::from_mins(2));
        let engine = Tiers::new(&game).limits(&limits).table(&folders[rank]);
        // A process that waits must not hold up the threads of another.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1 + rank % 2).build().unwrap();
        pool.install(|| {
            let solution = engine.solve_on(&Cluster::new(hosts, rank, "s".repeat(32))?)?;
            solution.map(|mut solution| listing(&mut solution)).transpose()
        })
    };
    thread::scope(|scope| {
        let all: Vec<_> =
            (0..folders.len()).map(|rank| scope.spawn(move || process(rank))).collect();
        all.into_iter().map(|process| process.join().unwrap()).collect()
    })
}

fn folders(root: &TempDir, names: &str) -> Vec<PathBuf> {
    names.split(' ').map(|name| root.path().join(name)).collect()
}

fn wide() -> Web<Outcome> {
    Web::new(5, 3, 200_000, 2)
}

/// It fills several packs.
fn deep() -> Web<Outcome> {
    Web::new(6, 2200, 60, 40)
}

/// Holds the answers and the `folders`, copied together, to those of one process.
fn assert_finishes(game: fn() -> Web<Outcome>, folders: &[PathBuf]) {
    let (alone, together) = (tempdir().unwrap(), tempdir().unwrap());
    let expected = listing(&mut Tiers::new(&game()).table(&alone).solve().unwrap()).unwrap();
    let mut ended = run(game, folders, u64::MAX).into_iter().map(Result::unwrap);
    assert!(ended.next() == Some(Some(expected)) && ended.all(|answers| answers.is_none()));
    for folder in folders {
        copy(folder, together.path());
    }
    assert!(files(together.path()) == files(alone.path()));
}

fn assert_stops(game: fn() -> Web<Outcome>, folders: &[PathBuf], moves: u64) {
    let mut ended = run(game, folders, moves);
    assert_eq!(ended.pop().unwrap().err(), Some(Error::Cancelled));
    for error in ended.into_iter().map(|ended| ended.err().unwrap()) {
        let culprit = format!("process {} ", folders.len() - 1);
        assert!(
            error.is_caused_by::<game_tables::ClusterError>()
                && error.to_string().starts_with(&culprit),
            "{error}"
        );
    }
}

fn tiers(folder: &Path) -> (usize, usize) {
    Summary::read(folder).unwrap().tiers().unwrap()
}

#[test]
fn separate_folders_add_up_to_the_table_and_open_again() {
    for game in [wide, deep] {
        let root = tempdir().unwrap();
        assert_finishes(game, &folders(&root, "a b c"));
        let part = Summary::read(root.path().join("a")).unwrap();
        assert!(!part.is_complete() && part.missing_files() > 0);
        assert!(
            part.verify(&Limits::new()).unwrap_err().to_string().contains("copy their folders")
        );
        assert_finishes(game, &folders(&root, "c a b"));
    }
}

#[test]
fn a_shared_folder_is_carried_on_by_any_number_of_processes() {
    let root = tempdir().unwrap();
    let shared = root.path().join("t");
    assert_stops(deep, &folders(&root, "t t t"), 50_000);
    let first = tiers(&shared);
    assert!(!solve_for(deep(), 60_000, &shared));
    let second = tiers(&shared);
    assert_stops(deep, &folders(&root, "t t"), 130_000);
    assert!((0, 0) < first && first < second && second < tiers(&shared));
    assert_finishes(deep, &folders(&root, "t t t t"));
}

#[test]
fn a_folder_whose_manifest_lags_or_that_is_new_catches_up() {
    let root = tempdir().unwrap();
    let manifest = root.path().join("a/manifest.json");
    assert_stops(wide, &folders(&root, "a b"), 260_000);
    let old = fs::read(&manifest).unwrap();
    assert_stops(wide, &folders(&root, "a b"), 700_000);
    assert!(fs::read(&manifest).unwrap() != old);
    fs::write(&manifest, old).unwrap();
    assert_finishes(wide, &folders(&root, "a new b a"));
}

#[test]
fn another_writer_stops_them_all() {
    let root = tempdir().unwrap();
    let folders = folders(&root, "a b");
    assert!(!solve_for(deep(), 20_000, &folders[1]));
    let (before, other) =
        (files(&folders[1]), fs::File::open(folders[1].join("gamesolve.lock")).unwrap());
    other.lock_shared().unwrap();
    for ended in run(deep, &folders, u64::MAX) {
        assert!(ended.err().unwrap().to_string().contains("being written by another run"));
    }
    assert!(before == files(&folders[1]));
}

#[test]
fn a_cluster_never_shows_its_secret() {
    let shown = format!("{:?}", Cluster::new(["a:1", "[::1]:2"], 1, [201; 32]).unwrap());
    assert!(shown.contains("a:1") && !shown.contains("201"), "{shown}");
}
