//! Saving over what is already at a path.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output};

use heldout::plot::Page;
use heldout::prelude::*;

use crate::common::column;

fn page() -> Page {
    let values = Vec::from_iter((0..20).map(f64::from));
    let data = Dataset::regression(column(&values), values).unwrap();
    Page::of_selection(&ModelSelector::new(MeanSquaredError).candidate(Constant).select(&data).unwrap())
}

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

/// Runs the test below in a copy of this program, which saves to `path` after the shell commands in `setup`.
fn save_in_copy(setup: &str, path: &Path) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\"")]).arg(std::env::current_exe().unwrap());
    shell.args(["--exact", "plot::files::an_interrupted_save_keeps_the_old_page_and_leaves_no_litter", "--nocapture"]);
    shell.env("PAGE_PATH", path).output().unwrap()
}

#[test]
fn an_interrupted_save_keeps_the_old_page_and_leaves_no_litter() {
    if let Ok(path) = std::env::var("PAGE_PATH") {
        return page().save(path).unwrap_or_else(|error| eprintln!("{error}"));
    }
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("page.html"));
    fs::write(&path, "old").unwrap();

    // Past a limit on the size of files, a write fails as on a full disk, or kills a program that heeds the signal.
    let full = save_in_copy("trap '' XFSZ; ulimit -f 1", &path);
    assert!(full.stderr.starts_with(b"cannot write"), "{full:?}");
    assert_eq!((fs::read_to_string(&path).unwrap(), files_in(folder)), ("old".into(), 1));

    assert_eq!(save_in_copy("ulimit -c 0; ulimit -f 1", &path).status.code(), None);
    assert_eq!((fs::read_to_string(&path).unwrap(), files_in(folder)), ("old".into(), 2));
    page().save(folder.join("other.html")).unwrap();
    fs::remove_file(folder.join("other.html")).unwrap();
    assert_eq!(files_in(folder), 1);
}

#[test]
fn a_page_follows_links_and_keeps_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let [link, target] = ["latest.html", "site/page.html"].map(|name| folder.path().join(name));
    fs::create_dir(folder.path().join("site")).unwrap();
    symlink("site/page.html", &link).unwrap();
    page().save(&link).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o604)).unwrap();
    page().save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), page().to_string());
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o604);
}

#[test]
fn a_page_can_be_saved_into_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| fs::read_to_string(&pipe).unwrap());
        page().save(&pipe).unwrap();
        assert_eq!(reader.join().unwrap(), page().to_string());
    });
    assert!(!pipe.is_file());
}
