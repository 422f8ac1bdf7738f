//! Output files: what is replaced, what is added to, and what is refused.
#![cfg(unix)]

mod common;

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use common::{command, run_in};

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
            Some(2)
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn any_signal_to_stop_takes_the_draft_away() {
    use rustix::process::{Pid, Signal, kill_process};

    let hangs_up = fs::read_to_string("/proc/self/status").is_ok_and(|status| {
        let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
        u128::from_str_radix(ignored.trim(), 16).unwrap() & 1 == 0
    });
    for signal in [Signal::INT, Signal::TERM].into_iter().chain(hangs_up.then_some(Signal::HUP)) {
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
