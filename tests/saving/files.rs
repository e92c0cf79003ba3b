use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use heldout::error::{Error, LoadProblem, SaveError};
use heldout::prelude::*;

use crate::saving::zoo::*;

fn mean() -> Regressor {
    winner(by_error().candidate(Constant), &masses())
}

#[test]
fn a_reader_never_sees_a_half_written_file() {
    let (folder, is_done) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
    let path = folder.path().join("model");
    let (all, _) = penguins(1).regression("body_mass_g").unwrap();
    let models = [mean(), winner(by_error().candidate(Knn::new(3)), &all)];
    let files = models.each_ref().map(|model| model.to_bytes().unwrap());
    models[0].save(&path).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                assert!(files.contains(&fs::read(&path).unwrap()));
            }
        });
        let saved = models.iter().cycle().take(30).try_for_each(|model| model.save(&path));
        is_done.store(true, Ordering::Relaxed);
        saved.unwrap();
    });
    assert_eq!(Regressor::load(&path).unwrap().description().model(), "Knn");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn saves_into_one_folder_do_not_disturb_each_other() {
    let (folder, model) = (tempfile::tempdir().unwrap(), mean());
    let save = |name: usize| (0..20).for_each(|_| model.save(folder.path().join(name.to_string())).unwrap());
    std::thread::scope(|scope| (0..8).for_each(|thread| drop(scope.spawn(move || save(thread % 4)))));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}

#[test]
fn a_path_that_cannot_be_used_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let absent = folder.path().join("no folder/model");
    assert!(matches!(mean().save(&absent), Err(Error::Save(SaveError::Io { path, .. })) if path == absent));
    assert!(message(mean().save(folder.path())).ends_with("it is not a regular file"));
    let Err(Error::Load(error)) = Regressor::load(&absent) else { panic!("there is no such file") };
    assert!(matches!(error.problem, LoadProblem::Io(_)) && error.to_string().contains("no folder"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let [usual, path] = ["usual", "model"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&usual, "").unwrap();
    mean().save(&path).unwrap();
    assert_eq!(mode(&path), mode(&usual));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    mean().save(&path).unwrap();
    assert_eq!(mode(&path), 0o640);
}
