//! Output files: what is replaced, what is added to, and what is refused.
#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::common;
use crate::common::{after, command, files, finish, run_in, wait_for};

const CSV: &str = "heap,value\n0,0\n1,1\n";

#[test]
fn an_open_descriptor_is_added_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    let log = || File::options().append(true).open(&path).unwrap();
    fs::write(&path, "old\n").unwrap();
    assert!(
        command("grundy nim --up-to 1 --csv /dev/stdout").stdout(log()).status().unwrap().success()
    );
    assert!(
        command("grundy last-coin --up-to 1 --csv /dev/fd/2")
            .stderr(log())
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), format!("old\n{CSV}{CSV}"));
}

#[test]
fn links_are_followed_and_clashes_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let grundy = |flags| run_in(folder.path(), &format!("grundy nim --up-to 1 {flags}"));
    symlink("target", path("link")).unwrap();
    grundy("--csv link --b-file ./target").exits(2).says("the same file");
    grundy("--csv link").exits(0);
    assert!(path("link").is_symlink());

    fs::set_permissions(path("target"), fs::Permissions::from_mode(0o444)).unwrap();
    grundy("--b-file target").exits(2).says("read-only");
    grundy("--csv .").exits(2).says("is a folder");
    grundy("--csv /dev/stdout --json").exits(2).says("standard output");
    assert_eq!(fs::read_to_string(path("target")).unwrap(), CSV);
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_printed_leaves_the_file() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, name) in [("grundy nim --up-to 1 --csv", "k.csv"), ("graph nim 1 -o", "k.dot")]
    {
        let path = folder.path().join(name);
        fs::write(&path, "old").unwrap();
        let full = File::create("/dev/full").unwrap();
        assert_eq!(
            command(arguments).arg(&path).stdout(full).output().unwrap().status.code(),
            Some(3)
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn any_signal_to_stop_takes_the_draft_away() {
    use rustix::process::{Pid, Signal, kill_process};

    let signals = [Signal::INT, Signal::TERM, Signal::HUP];
    common::let_children_hear(&signals.map(Signal::as_raw));
    for signal in signals {
        let folder = tempfile::tempdir().unwrap();
        let mut grundy =
            command("grundy last-coin --up-to 1000000000 --csv k.csv --time-limit 20s");
        let child = grundy.current_dir(&folder).spawn().unwrap();
        let is_written = || {
            folder
                .path()
                .read_dir()
                .unwrap()
                .flatten()
                .any(|file| file.metadata().is_ok_and(|file| file.len() > 0))
        };
        assert!((0..2000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            is_written()
        }));
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn no_output_may_be_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("in.csv"), "coins\n3\n9\n2\n").unwrap();
    symlink("in.csv", path("link.svg")).unwrap();
    fs::hard_link(path("in.csv"), path("twin.csv")).unwrap();
    run_in(folder.path(), "solve chomp 3 4 --table w").exits(0);
    run_in(folder.path(), "grundy octal --code 0.6 --up-to 9 --table s").exits(0);
    let before = files(folder.path());
    for arguments in [
        "positions take-ends --file in.csv --column coins --csv ./in.csv",
        "positions take-ends --file in.csv --csv twin.csv",
        "graph take-ends --file in.csv -o link.svg",
        "positions take-ends --file - --csv in.csv",
        "positions take-ends --file - --csv /dev/stdin",
    ] {
        let mut command = command(arguments);
        command.current_dir(&folder).stdin(File::open(path("in.csv")).unwrap());
        wait_for(command.spawn().unwrap()).exits(2).says("this command reads");
    }
    for arguments in [
        "positions chomp 3 4 --table w --csv w/manifest.json",
        "positions chomp 3 4 --table w --csv s/../w/blocks/pack-12.keys",
        "grundy octal --code 0.6 --up-to 9 --table s --b-file s/manifest.json",
    ] {
        run_in(folder.path(), arguments).exits(2).says("belongs to the table");
    }
    assert!(files(folder.path()) == before);
    run_in(folder.path(), "positions chomp 3 4 --table w --csv w/list.csv").exits(0);
}

/// A library of the test's own stands in for the disk, and makes `fsync` fail with this `errno`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn an_output_is_synced_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let grundy = |errno: &str| {
        let source =
            format!("#include <errno.h>\nint fsync(int fd) {{ errno = {errno}; return -1; }}");
        fs::write(folder.path().join("disk.c"), source).unwrap();
        let mut cc = std::process::Command::new("cc");
        cc.args(["-shared", "-fPIC", "-o", "disk.so", "disk.c"]).current_dir(&folder);
        assert!(cc.status().unwrap().success());
        fs::write(folder.path().join("k.csv"), "old").unwrap();
        let mut grundy = command("grundy nim --up-to 1 --csv k.csv");
        let ran = finish(grundy.current_dir(&folder).env("LD_PRELOAD", "./disk.so"), "");
        (ran, fs::read_to_string(folder.path().join("k.csv")).unwrap())
    };
    let (full, content) = grundy("ENOSPC");
    full.exits(3).says("k.csv: the disk is full");
    assert_eq!(content, "old");
    let (unsupported, content) = grundy("ENOTSUP");
    unsupported.exits(0);
    assert_eq!(content, CSV);
}

#[test]
fn an_output_past_the_size_limit_is_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let mut grundy = after("ulimit -f 8", "grundy nim --up-to 100000 --csv k.csv");
    finish(grundy.current_dir(&folder), "").exits(3).says("k.csv: it is larger than");
    assert!(files(folder.path()).is_empty());
}
